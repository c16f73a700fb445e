add_library(launch STATIC
  fault_text.cpp
  guard.cpp
  launch.cpp
  loaded_code.cpp
  overflow_text.cpp
  shortage_text.cpp
  stack_keeper.cpp
  summary.cpp
  trace.cpp
)
target_link_libraries(launch PUBLIC code_object dynamic_hsa stack support)
# Programs launch kernels until their last destructor.
target_compile_options(launch PUBLIC -fno-c++-static-destructors)
