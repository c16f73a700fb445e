add_unit_tests(emulator
  SOURCES
    atomic_test.cpp
    buffer_test.cpp
    compare_test.cpp
    control_test.cpp
    convert_test.cpp
    cross_lane_test.cpp
    dispatch_test.cpp
    division_test.cpp
    effects_test.cpp
    extremes_test.cpp
    float_sweep_test.cpp
    float_test.cpp
    gws_test.cpp
    integer_sweep_test.cpp
    integer_test.cpp
    jit_rows_test.cpp
    jit_tiering_test.cpp
    jit_trace_test.cpp
    jit_transfer_test.cpp
    machine.cpp
    masks_and_carries_test.cpp
    matrix_layout_test.cpp
    matrix_test.cpp
    matrix_values_test.cpp
    memory_test.cpp
    multimedia_test.cpp
    observer_test.cpp
    operand_test.cpp
    row_coverage.cpp
    scalar_sweep_test.cpp
    scalar_test.cpp
    small_convert_test.cpp
    small_floats_test.cpp
    state_test.cpp
    sweep.cpp
    transfer_test.cpp
    twins.cpp
  LIBRARIES emulator test_assembler
)
add_dependencies(emulator_tests jit)
target_compile_definitions(emulator_tests PRIVATE JIT_LIBRARY="$<TARGET_FILE:jit>")
set_source_files_properties(twins.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
# The longest starts first.
set_tests_properties(unit.emulator PROPERTIES COST 60)
