add_subdirectory(output)
add_subdirectory(rules)
