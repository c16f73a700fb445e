add_library(hsa_client STATIC harness.cpp)
target_link_libraries(hsa_client PUBLIC dynamic_hsa GTest::gmock)
target_compile_options(hsa_client PRIVATE -O0)
add_dependencies(hsa_client soft_hsa)
target_compile_definitions(hsa_client PRIVATE SOFT_HSA_LIBRARY="$<TARGET_FILE:soft_hsa>"
  ROCR_LIBRARY="${HEADROOM_ROCR_LIBRARY}" KERNELS_DIR="${CMAKE_CURRENT_BINARY_DIR}")

function(add_kernels variant)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/kernels.cl)
  set(lanes 32)
  if(variant MATCHES "^gfx9|wave64")
    set(lanes 64)
  endif()
  add_custom_command(OUTPUT ${variant}.hsaco DEPENDS ${source}
    COMMAND ${clang} --target=amdgcn-amd-amdhsa -nogpulib -cl-std=CL2.0
      -cl-no-stdinc -O2 -cl-uniform-work-group-size -DLANES=${lanes} ${ARGN}
      ${source} -o ${variant}.hsaco)
  target_sources(hsa_client PRIVATE ${variant}.hsaco)
endfunction()

set(clang ${HEADROOM_CLANG_DIR}/clang)
foreach(processor gfx90a gfx942 gfx1012 gfx1036 gfx1100)
  add_kernels(${processor} -mcpu=${processor})
endforeach()
add_kernels(gfx90a-v4 -mcpu=gfx90a -mcode-object-version=4 -fno-offload-uniform-block)
add_kernels(gfx90a-v6 -mcpu=gfx90a -mcode-object-version=6 -w)
add_kernels(gfx90a-xnack -mcpu=gfx90a:xnack+)
foreach(processor gfx1012 gfx1030 gfx1100)
  add_kernels(${processor}-wave64 -mcpu=${processor} -mwavefrontsize64)
endforeach()

# It takes a kernel's LDS for that of the function which it wraps.
set(clang ${LLVM_TOOLS_BINARY_DIR}/clang -w)
foreach(processor gfx950 gfx1153 gfx1200 gfx9-generic gfx9-4-generic gfx10-1-generic gfx10-3-generic
    gfx11-generic gfx12-generic)
  add_kernels(${processor} -mcpu=${processor})
endforeach()
add_kernels(gfx1201-wave64 -mcpu=gfx1201 -mwavefrontsize64)
