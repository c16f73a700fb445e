add_subdirectory(rules)
