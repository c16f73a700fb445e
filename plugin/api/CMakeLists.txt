add_library(plugin SHARED
  entry_points.cpp
  foreign_api.cpp
  host_repairs.cpp
  late_libraries.cpp
  own_api.cpp
  unsupported.cpp
)
target_link_libraries(plugin PRIVATE plugin_core)
target_link_options(plugin PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# libomptarget opens its AMDGPU plugin by this name, from its own folder.
set_target_properties(plugin PROPERTIES
  OUTPUT_NAME omptarget.rtl.amdgpu
  LIBRARY_OUTPUT_DIRECTORY ${HEADROOM_LIB_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
)
