add_unit_tests(emulator
  SOURCES
    assembler.cpp
    cross_lane_test.cpp
    dispatch_test.cpp
    division_test.cpp
    float_test.cpp
    integer_test.cpp
    machine.cpp
    memory_test.cpp
    scalar_test.cpp
  LIBRARIES emulator LLVMAMDGPUAsmParser LLVMObject
)
