# Instruments the plugin and the software runtime. The emulator is left out: a kernel's work-items
# race by design, and the address space already checks each of their accesses.

set(HEADROOM_SANITIZER "" CACHE STRING "thread or address, as the presets of those names set it")
if(NOT HEADROOM_SANITIZER)
  return()
endif()

set(flags -fsanitize=${HEADROOM_SANITIZER})
foreach(target IN ITEMS dynamic_hsa plugin plugin_output plugin_rules soft_hsa soft_hsa_core)
  target_compile_options(${target} PRIVATE ${flags} -O1 -gline-tables-only)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # The sanitizer's runtime belongs in the program, so whatever links these needs it.
  target_link_options(${target} INTERFACE ${flags})
endforeach()
