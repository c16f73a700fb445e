add_subdirectory(api)
add_subdirectory(output)
add_subdirectory(rules)

add_library(plugin_core STATIC
  allocator.cpp
  device.cpp
  fault_monitor.cpp
  fault_text.cpp
  heap.cpp
  image_choice.cpp
  kernel.cpp
  module.cpp
  pinned_memory.cpp
  platform.cpp
  plugin.cpp
  queue.cpp
  reduction_space.cpp
  report.cpp
  stream.cpp
  trace.cpp
  transfer.cpp
)
target_link_libraries(plugin_core PUBLIC
  code_object dynamic_hsa plugin_output plugin_rules Threads::Threads)
