add_executable(headroom
  check.cpp
  command.cpp
  devices.cpp
  flags.cpp
  hip_flags.cpp
  inspect.cpp
  inspection.cpp
  main.cpp
  occupancy.cpp
  profile.cpp
  profile_data.cpp
  profile_page.cpp
  run.cpp
  stack_reasons.cpp
  watched_run.cpp
)
target_compile_definitions(headroom PRIVATE HEADROOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(headroom PRIVATE code_object dynamic_hsa emulator stack)
target_link_options(headroom PRIVATE ${HEADROOM_OWN_LIBSTDCXX})
set_target_properties(headroom PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEADROOM_BIN_DIR})
add_dependencies(headroom device_library)
