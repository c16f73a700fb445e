add_library(code_object STATIC
  image.cpp
  image_reader.cpp
  metadata.cpp
  offload_images.cpp
  processor.cpp
  region_name.cpp
  source_map.cpp
  target_id.cpp
)
target_link_libraries(code_object
  PUBLIC llvm_headers LLVMSupport
  PRIVATE LLVMBinaryFormat LLVMDebugInfoDWARF LLVMDemangle LLVMObject LLVMTargetParser)
