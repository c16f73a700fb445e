# What kernels execute. Their work-items race by design, and the address space checks each access,
# so no sanitizer does.
add_library(emulator_lanes OBJECT
  interpret/addressing.cpp
  interpret/atomic.cpp
  interpret/buffer_access.cpp
  interpret/control.cpp
  interpret/convert_rows.cpp
  interpret/cross_lane.cpp
  interpret/extreme_rows.cpp
  interpret/float_mode.cpp
  interpret/float_rows.cpp
  interpret/indexing.cpp
  interpret/integer_rows.cpp
  interpret/matrix.cpp
  interpret/memory.cpp
  interpret/multimedia_rows.cpp
  interpret/progressions.cpp
  interpret/scalar.cpp
  interpret/scalar_load.cpp
  interpret/small_float_rows.cpp
  interpret/state.cpp
  interpret/transposed_load.cpp
  jit/services.cpp
)
target_link_libraries(emulator_lanes PRIVATE isa)
set_target_properties(emulator_lanes PROPERTIES UNSANITIZED ON)

add_library(emulator STATIC
  coverage.cpp
  dispatch.cpp
  interpret/atomic_binding.cpp
  interpret/builder.cpp
  interpret/code_cache.cpp
  interpret/gws.cpp
  interpret/lane_maps.cpp
  interpret/lowering.cpp
  interpret/memory_binding.cpp
  interpret/messages.cpp
  interpret/modifiers.cpp
  interpret/operation.cpp
  interpret/packed_binding.cpp
  interpret/selection.cpp
  interpret/translator.cpp
  interpret/tuples.cpp
  interpret/vector_binding.cpp
  interpret/watcher.cpp
  interpret/wave.cpp
  jit/block_profile.cpp
  jit/compiler.cpp
  jit/plan.cpp
  jit/tiering.cpp
  loop_proof.cpp
  machine/buffer.cpp
  machine/global_memory.cpp
  machine/global_sync.cpp
  machine/hardware_registers.cpp
  machine/placement.cpp
  machine/scratch.cpp
  machine/wave_setup.cpp
  program.cpp
  stall_watch.cpp
  worker.cpp
  workgroup.cpp
  $<TARGET_OBJECTS:emulator_lanes>
)
target_link_libraries(emulator PUBLIC isa support)

add_library(emulator_check STATIC
  check/barriers.cpp
  check/call_stacks.cpp
  check/checker.cpp
  check/counter.cpp
  check/heap.cpp
  check/history.cpp
  check/ledger.cpp
  check/memory_shadow.cpp
  check/pointers.cpp
  check/race_search.cpp
  check/races.cpp
  check/scene.cpp
  check/trespass.cpp
  check/value_flow.cpp
  check/value_transfer.cpp
  check/variables.cpp
  check/waits.cpp
)
target_link_libraries(emulator_check PUBLIC emulator)

set(lane_options
  # An operation rounds exactly where it says, and sets no errno that would stop SIMD.
  -ffp-contract=off -fno-math-errno
  # Loops over lanes are vectorized by pragma. This pass only slows the scalar code around them.
  -fno-slp-vectorize
  # Lanes pass between functions that are always inlined, so no ABI is involved.
  -Wno-psabi
  # A few operations call libm, and run lane by lane.
  -Wno-pass-failed
  # Lane functions join conditions with & and |, which need no branch.
  -Wno-bitwise-instead-of-logical -Wno-bitwise-conditional-parentheses)
target_compile_options(emulator PRIVATE ${lane_options})
target_compile_options(emulator_lanes PRIVATE ${lane_options})

add_subdirectory(jit/compile)
