add_library(code_object STATIC
  processor.cpp
)
target_link_libraries(code_object PUBLIC llvm_headers LLVMSupport)
