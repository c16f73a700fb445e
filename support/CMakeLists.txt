add_library(support STATIC
  call_stack.cpp
  ending.cpp
  finding.cpp
  fork.cpp
  host_limits.cpp
  loaded_object.cpp
  message.cpp
  ompt_tool.cpp
  scratch.cpp
  settings.cpp
  size.cpp
  surroundings.cpp
  threads.cpp
  timeout.cpp
  watch.cpp
)
target_link_libraries(support PUBLIC llvm_headers LLVMSupport Threads::Threads ${CMAKE_DL_LIBS})
# A kernel may be launched, and warned of, from a program's last destructor.
target_compile_options(support PRIVATE -fno-c++-static-destructors)
