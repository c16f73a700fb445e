# The JIT's compiler, which the software GPU opens once a program has run for long enough.

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/lane_functions.bc)
add_library(lane_functions OBJECT lane_functions.cpp)
target_link_libraries(lane_functions PRIVATE isa)
target_compile_options(lane_functions PRIVATE ${lane_options} -emit-llvm -O2 -g0 -fno-sanitize=all
  "SHELL:-fno-vectorize -fno-slp-vectorize" -U_GLIBCXX_ASSERTIONS
  # Only a function without branches can be widened.
  "SHELL:-mllvm -two-entry-phi-node-folding-threshold=1000"
  "SHELL:-mllvm -phi-node-folding-threshold=1000" "SHELL:-mllvm -bonus-inst-threshold=1000")
set_target_properties(lane_functions PROPERTIES UNITY_BUILD OFF)
# Linking drops the source's path.
add_custom_command(OUTPUT ${bitcode}
  COMMAND ${HEADROOM_CLANG_DIR}/llvm-link $<TARGET_OBJECTS:lane_functions> -o ${bitcode}
  DEPENDS lane_functions $<TARGET_OBJECTS:lane_functions>)
set_source_files_properties(lane_bitcode.cpp PROPERTIES
  COMPILE_DEFINITIONS LANE_BITCODE="${bitcode}" OBJECT_DEPENDS ${bitcode} SKIP_UNITY_BUILD_INCLUSION ON)

add_library(jit MODULE
  arithmetic.cpp
  branches.cpp
  engine.cpp
  exchanges.cpp
  lane_bitcode.cpp
  lane_library.cpp
  lane_loop.cpp
  lane_math.cpp
  scalar_registers.cpp
  trace_writer.cpp
  transfers.cpp
  undo_check.cpp
  vector_registers.cpp
  widening.cpp
)
target_link_libraries(jit PRIVATE llvm_headers LLVMOrcJIT LLVMX86CodeGen LLVMX86Desc LLVMX86Info)
# LLVM is not instrumented, and its headers must agree with it.
set_target_properties(jit PROPERTIES UNSANITIZED ON)
keep_dependencies_private(jit ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(jit PRIVATE LINKER:--wrap=__cxa_atexit,-z,nodelete,-z,defs,-Bsymbolic)
set_target_properties(jit PROPERTIES
  OUTPUT_NAME headroom_jit
  LIBRARY_OUTPUT_DIRECTORY ${HEADROOM_LIB_DIR}/soft_hsa
  # Each file would parse the same headers of LLVM's.
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
