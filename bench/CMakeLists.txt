add_library(hsa_counter MODULE hsa_counter.cpp)
target_link_libraries(hsa_counter PRIVATE hsa_headers)
target_link_options(hsa_counter PRIVATE ${HEADROOM_OWN_LIBSTDCXX})
set_target_properties(hsa_counter PROPERTIES CXX_VISIBILITY_PRESET default)
