add_library(plugin_output STATIC record.cpp ring.cpp)
target_link_libraries(plugin_output PUBLIC plugin_rules)
