add_unit_tests(output
  SOURCES ring_test.cpp
  LIBRARIES plugin_output
)
