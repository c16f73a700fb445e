# GoogleTest and libstdc++ may lie beside the compiler.
set(CMAKE_SKIP_BUILD_RPATH OFF)
set(CMAKE_BUILD_RPATH ${HEADROOM_CLANG_DIR}/../lib)

add_subdirectory(stand_in)
add_subdirectory(unit)
add_subdirectory(lit)
add_subdirectory(card)
add_subdirectory(manual)
add_subdirectory(package)
