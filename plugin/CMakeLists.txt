add_subdirectory(output)
add_subdirectory(rules)

add_library(plugin SHARED
  allocator.cpp
  device.cpp
  entry_points.cpp
  fault_monitor.cpp
  fault_text.cpp
  foreign_api.cpp
  heap.cpp
  host_repairs.cpp
  image_choice.cpp
  kernel.cpp
  module.cpp
  own_api.cpp
  pinned_memory.cpp
  platform.cpp
  plugin.cpp
  queue.cpp
  reduction_space.cpp
  report.cpp
  stream.cpp
  trace.cpp
  transfer.cpp
  unsupported.cpp
)
target_link_libraries(plugin PRIVATE
  code_object dynamic_hsa plugin_output plugin_rules Threads::Threads)
target_link_options(plugin PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# libomptarget opens its AMDGPU plugin by this name, from its own folder.
set_target_properties(plugin PROPERTIES
  OUTPUT_NAME omptarget.rtl.amdgpu
  LIBRARY_OUTPUT_DIRECTORY ${HEADROOM_LIB_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
)
