add_library(hsa_tool MODULE
  catalogue.cpp
  code_hooks.cpp
  entry_points.cpp
  kernel.cpp
  queue.cpp
  queue_hooks.cpp
  stopwatch.cpp
  tool.cpp
)
target_link_libraries(hsa_tool PRIVATE launch)
keep_dependencies_private(hsa_tool ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# ROCr closes its tools at hsa_shut_down, and this one has work left for exit().
target_link_options(hsa_tool PRIVATE LINKER:-z,nodelete)
set_target_properties(hsa_tool PROPERTIES
  OUTPUT_NAME headroom_hsa_tool LIBRARY_OUTPUT_DIRECTORY ${HEADROOM_LIB_DIR})
