add_unit_tests(code_object
  SOURCES
    processor_test.cpp
  LIBRARIES code_object
)
