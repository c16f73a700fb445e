# Apart from the entry points, so that unit tests can reach the parts that are pure.
add_library(soft_hsa_core STATIC
  agent.cpp
  checks.cpp
  copy.cpp
  copy_ring.cpp
  executable.cpp
  failures.cpp
  fault_record.cpp
  fault_text.cpp
  host_mistakes.cpp
  injection.cpp
  intercepted_queue.cpp
  kernel_run.cpp
  memory/allocation.cpp
  memory/host_mappings.cpp
  memory/memory_lookup.cpp
  memory/memory_map.cpp
  memory/pages.cpp
  packet_rules.cpp
  profiles.cpp
  queue.cpp
  scratch_pool.cpp
  settings.cpp
  signal.cpp
  system.cpp
  threads/scheduler.cpp
  threads/shared_work.cpp
  threads/thread_pool.cpp
  threads/wakeup.cpp
)
target_link_libraries(soft_hsa_core PUBLIC emulator_check code_object hsa_headers support PRIVATE LLVMDemangle)
# Programs offload from their own static destructors, and our threads are never joined.
target_compile_options(soft_hsa_core PRIVATE -fno-c++-static-destructors)

add_library(soft_hsa SHARED
  api/agent_api.cpp
  api/copy_api.cpp
  api/executable_api.cpp
  api/memory_api.cpp
  api/queue_api.cpp
  api/signal_api.cpp
  api/system_api.cpp
  api/tables.cpp
)
# The tables have more slots than are named.
target_compile_options(soft_hsa PRIVATE -Wno-missing-designated-field-initializers
  -fno-c++-static-destructors)
target_link_libraries(soft_hsa PRIVATE soft_hsa_core)
keep_dependencies_private(soft_hsa ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(soft_hsa PRIVATE LINKER:-z,nodelete)
set_target_properties(soft_hsa PROPERTIES
  OUTPUT_NAME hsa-runtime64
  CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${HEADROOM_LIB_DIR}/soft_hsa)

# An empty library with ROCr's versioned name that needs the software GPU's. Once `headroom run` has
# preloaded it, a client finds that under either name, whatever its run path says.
file(CONFIGURE OUTPUT empty.c CONTENT "typedef int Nothing;\n")
add_library(as_rocr SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
target_link_libraries(as_rocr PRIVATE -Wl,--no-as-needed soft_hsa -Wl,--as-needed)
target_link_options(as_rocr PRIVATE LINKER:-soname,libhsa-runtime64.so.1,--disable-new-dtags
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/as_rocr.map)
set_target_properties(as_rocr PROPERTIES
  OUTPUT_NAME headroom_as_rocr NO_SONAME ON BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN
  LIBRARY_OUTPUT_DIRECTORY ${HEADROOM_LIB_DIR}/soft_hsa)
