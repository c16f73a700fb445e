# omp-tools.h, alone in a folder: the rest of clang's own headers belong to one release.
configure_file(${HEADROOM_OPENMP_INCLUDE_DIR}/omp-tools.h ompt/omp-tools.h COPYONLY)

# Each folder uses only those listed before it. Apart from the entry points, so that unit tests can
# reach the parts.
add_library(host_core STATIC
  report/profile.cpp
  report/source_text.cpp

  device/device.cpp
  device/plugin.cpp

  tool/observer.cpp
  tool/tool.cpp
  tool/tracer.cpp
  tool/tracing_api.cpp

  work/block_copy.cpp
  work/job.cpp
  work/storage.cpp
  work/transfer.cpp

  mapping/attach.cpp
  mapping/audit.cpp
  mapping/construct.cpp
  mapping/enter.cpp
  mapping/items.cpp
  mapping/leave.cpp
  mapping/section_text.cpp
  mapping/sections.cpp
  mapping/table.cpp
  mapping/update.cpp

  program/library.cpp
  program/registry.cpp
)
target_link_libraries(host_core PUBLIC support)
target_include_directories(host_core SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/ompt)
# Programs offload until their last destructor.
target_compile_options(host_core PUBLIC -fno-c++-static-destructors)

add_library(host SHARED
  api/copy_routines.cpp
  api/data_constructs.cpp
  api/default_device.cpp
  api/device_choice.cpp
  api/interop.cpp
  api/memory_routines.cpp
  api/regions.cpp
  api/registration.cpp
  api/runtime.cpp
)
target_link_libraries(host PRIVATE host_core)
keep_dependencies_private(host ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
# It outlives the library that brought it in, and never waits for the loader to bind a name.
target_link_options(host PRIVATE LINKER:-z,nodelete,-z,now)
set_target_properties(host PROPERTIES
  OUTPUT_NAME omptarget SOVERSION 19.1 LIBRARY_OUTPUT_DIRECTORY ${HEADROOM_LIB_DIR})

# The loader takes links to one file for one library, so all compilers' code shares one table.
foreach(release 20.1 21.1 22.1)
  file(CREATE_LINK libomptarget.so.19.1 ${HEADROOM_LIB_DIR}/libomptarget.so.${release} SYMBOLIC)
endforeach()
