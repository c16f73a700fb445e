# How every Headroom target is compiled, and where it lands: the build folder mirrors an install.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(HEADROOM_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(HEADROOM_LIB_DIR ${PROJECT_BINARY_DIR}/lib/headroom)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(-Wall -Wextra -Wshadow -Werror -fno-exceptions -ffunction-sections
  -fdata-sections)

# LLVM is linked statically and kept private: that starts faster than libLLVM.so, and cannot clash
# with the LLVM inside libomptarget or the user's program.
add_link_options(-fuse-ld=lld LINKER:--gc-sections,--as-needed)
string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,--exclude-libs,ALL")
