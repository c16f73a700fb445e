add_library(code_object STATIC
  bundles.cpp
  debug_forms.cpp
  image.cpp
  image_reader.cpp
  kernel_environment.cpp
  kernel_writer.cpp
  metadata.cpp
  offload_images.cpp
  place_text.cpp
  references.cpp
  region_name.cpp
  section_table.cpp
  sections.cpp
  source_map.cpp
  target_id.cpp
)
target_link_libraries(code_object
  PUBLIC support
  PRIVATE LLVMBinaryFormat LLVMDebugInfoDWARF LLVMDemangle LLVMObject LLVMTargetParser)
# The system's <elf.h> defines as macros the names that LLVM's declares.
set_source_files_properties(offload_images.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
