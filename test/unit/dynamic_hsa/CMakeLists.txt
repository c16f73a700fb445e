add_unit_tests(dynamic_hsa
  SOURCES
    agents_test.cpp
    runtime_test.cpp
  LIBRARIES dynamic_hsa
)
add_dependencies(dynamic_hsa_tests soft_hsa)

cmake_path(GET HEADROOM_ROCR_LIBRARY PARENT_PATH rocr_dir)
target_compile_definitions(dynamic_hsa_tests PRIVATE
  LIBRARY_DIR="${HEADROOM_LIB_DIR}" ROCR_DIR="${rocr_dir}")
# conda-forge's ROCr needs the newer libstdc++ that lies beside it.
set_property(TARGET dynamic_hsa_tests APPEND PROPERTY BUILD_RPATH ${rocr_dir})
