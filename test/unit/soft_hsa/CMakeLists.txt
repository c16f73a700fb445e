add_unit_tests(soft_hsa
  SOURCES
    fault_test.cpp
    harness.cpp
    loader_test.cpp
    memory_test.cpp
    mistakes_test.cpp
    queue_test.cpp
    settings_test.cpp
    wave_size_test.cpp
  LIBRARIES dynamic_hsa soft_hsa_core
)
add_dependencies(soft_hsa_tests soft_hsa)
target_compile_definitions(soft_hsa_tests PRIVATE
  SOFT_HSA_LIBRARY="$<TARGET_FILE:soft_hsa>" KERNELS_DIR="${CMAKE_CURRENT_BINARY_DIR}")

function(add_kernels variant)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/kernels.cl)
  add_custom_command(OUTPUT ${variant}.hsaco DEPENDS ${source}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang --target=amdgcn-amd-amdhsa -nogpulib -cl-std=CL2.0
      -cl-no-stdinc -O2 -cl-uniform-work-group-size ${ARGN} ${source} -o ${variant}.hsaco)
  target_sources(soft_hsa_tests PRIVATE ${variant}.hsaco)
endfunction()

add_kernels(gfx90a -mcpu=gfx90a)
add_kernels(gfx90a-v4 -mcpu=gfx90a -mcode-object-version=4 -fno-offload-uniform-block)
add_kernels(gfx90a-v6 -mcpu=gfx90a -mcode-object-version=6 -w)
add_kernels(gfx90a-xnack -mcpu=gfx90a:xnack+)
add_kernels(gfx1012 -mcpu=gfx1012)
foreach(processor gfx1012 gfx1030 gfx1100)
  add_kernels(${processor}-wave64 -mcpu=${processor} -mwavefrontsize64)
endforeach()
