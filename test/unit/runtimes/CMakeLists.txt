# What soft_hsa and ROCr must both answer. The same tests run on each, with the same statuses.
add_unit_tests(runtimes
  SOURCES
    barrier_test.cpp
    copy_test.cpp
    failure_test.cpp
    refusal_test.cpp
    scratch_test.cpp
  LIBRARIES hsa_client stack
)
add_dependencies(runtimes_tests stand_in_driver)
add_test(NAME unit.runtimes.rocr
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/on-rocr gfx90a ${CMAKE_CURRENT_SOURCE_DIR}/run-each
    $<TARGET_FILE:runtimes_tests>)
set_tests_properties(unit.runtimes.rocr PROPERTIES
  LABELS "unit;rocr" TIMEOUT 600 ENVIRONMENT HEADROOM_BUILD=${PROJECT_BINARY_DIR})
