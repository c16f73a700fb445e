# A stand-in for the amdgpu kernel driver, on which the unmodified ROCr runs. scripts/on-rocr
# preloads it.
add_library(stand_in_driver MODULE
  compute_queue.cpp
  copy_queue.cpp
  driver.cpp
  events.cpp
  interposers.cpp
  machine.cpp
  memory.cpp
  ring.cpp
  topology.cpp
)
target_link_libraries(stand_in_driver PRIVATE soft_hsa_core)
# linux/kfd_ioctl.h looks for libdrm's headers under drm/.
find_path(HEADROOM_LIBDRM_INCLUDE_DIR amdgpu.h REQUIRED
  HINTS ${HEADROOM_DEPS_DIR}/include PATH_SUFFIXES libdrm)
file(CREATE_LINK ${HEADROOM_LIBDRM_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/drm SYMBOLIC)
find_file(HEADROOM_KFD_HEADER linux/kfd_ioctl.h REQUIRED
  HINTS ${HEADROOM_DEPS_DIR}/x86_64-conda-linux-gnu/sysroot/usr/include)
configure_file(${HEADROOM_KFD_HEADER} linux/kfd_ioctl.h COPYONLY)
target_include_directories(stand_in_driver SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(stand_in_driver PRIVATE -fno-c++-static-destructors)
set_target_properties(stand_in_driver PROPERTIES CXX_VISIBILITY_PRESET default)
keep_dependencies_private(stand_in_driver ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# For clients that open ROCr by its plain name, on the library path.
add_rocr_alias(rocr_for_stock_clients ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(rocr_for_stock_clients PROPERTIES SKIP_BUILD_RPATH OFF)
add_dependencies(stand_in_driver rocr_for_stock_clients)
