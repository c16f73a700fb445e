cmake_minimum_required(VERSION 3.25)

# The emulator's lanes are written with Clang's vector types.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_C_COMPILER clang-19)
  set(CMAKE_CXX_COMPILER clang++-19)
endif()
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build")

project(Headroom VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "An AMDGPU plugin for LLVM's OpenMP offload runtime, with a software GPU")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CTest)
include(Dependencies)
include(Targets)
include(Sanitizers)
include(Layout)

add_subdirectory(support)
add_subdirectory(code_object)
add_subdirectory(isa)
add_subdirectory(stack)
add_subdirectory(emulator)
add_subdirectory(soft_hsa)
add_subdirectory(device)
add_subdirectory(dynamic_hsa)
add_subdirectory(tools)
add_subdirectory(launch)
add_subdirectory(plugin)
add_subdirectory(hsa_tool)
add_subdirectory(host)

# All that is installed: no tests and no benchmarks.
add_custom_target(product DEPENDS headroom device_library host jit plugin as_rocr hsa_tool)
include(Install)

if(BUILD_TESTING)
  add_subdirectory(bench)
  add_subdirectory(test)
endif()
