# Each folder uses only those listed before it. Apart from the entry points, so that unit tests can
# reach the parts.
add_library(plugin_core STATIC
  rules/dispatch.cpp
  rules/grid.cpp

  report/notes.cpp
  report/output_record.cpp
  report/output_ring.cpp

  memory/allocator.cpp
  memory/device_memory.cpp
  memory/host_memory.cpp
  memory/kernel_output.cpp
  memory/pinned_memory.cpp

  submit/device.cpp
  submit/foreign_queue.cpp
  submit/platform.cpp
  submit/queue.cpp
  submit/reduction_space.cpp
  submit/scratch_ledger.cpp
  submit/stream.cpp
  submit/stream_pool.cpp
  submit/transfer.cpp

  image/executable.cpp
  image/heap.cpp
  image/image_choice.cpp
  image/kernel.cpp
  image/module.cpp
  image/stack_plan.cpp

  api/environment.cpp
)
target_link_libraries(plugin_core PUBLIC launch)

add_library(plugin SHARED
  api/entry_points.cpp
  api/extension.cpp
  api/failure.cpp
  api/fault_monitor.cpp
  api/foreign_api.cpp
  api/host_repairs.cpp
  api/own_api.cpp
  api/plugin.cpp
  api/unsupported.cpp
  api/watchdog.cpp
)
target_link_libraries(plugin PRIVATE plugin_core)
keep_dependencies_private(plugin ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
# A host library opens its AMDGPU plugin by this name, from its own folder.
set_target_properties(plugin PROPERTIES
  OUTPUT_NAME omptarget.rtl.amdgpu
  LIBRARY_OUTPUT_DIRECTORY ${HEADROOM_LIB_DIR})

# For api/foreign_api.cpp. An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH.
set_target_properties(plugin PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
target_link_options(plugin PRIVATE LINKER:--disable-new-dtags)
add_rocr_alias(rocr_alias ${HEADROOM_LIB_DIR}/upstream/rocr_alias)
add_dependencies(plugin rocr_alias)
