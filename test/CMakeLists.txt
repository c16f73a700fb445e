add_subdirectory(unit)
add_subdirectory(lit)
add_subdirectory(package)
