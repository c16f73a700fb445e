add_executable(headroom
  command.cpp
  flags.cpp
  main.cpp
  run.cpp
)
target_compile_definitions(headroom PRIVATE HEADROOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(headroom PRIVATE llvm_headers LLVMSupport)
set_target_properties(headroom PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEADROOM_BIN_DIR})
add_dependencies(headroom device_library)
