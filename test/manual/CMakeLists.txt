# Some pages need flang and HIP, which .ci/run installs.
add_test(NAME manual CONFIGURATIONS CI Everything
  COMMAND ${HEADROOM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR})
set_tests_properties(manual PROPERTIES TIMEOUT 900 RESOURCE_LOCK manifest COST 40)
