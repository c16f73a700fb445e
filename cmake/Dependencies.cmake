# Finds what Headroom builds on. Nothing is downloaded here: scripts/setup installs what is missing.

set(HEADROOM_DEPS_DIR ${PROJECT_SOURCE_DIR}/build/deps CACHE PATH
  "Prefix of the conda-forge packages that scripts/setup installs")

set(HEADROOM_TOOLCHAIN_DIR ${PROJECT_SOURCE_DIR}/build/toolchain CACHE PATH
  "Where scripts/setup installs conda-forge's compilers, on a system that has none")

file(REAL_PATH ${CMAKE_CXX_COMPILER} compiler)
cmake_path(GET compiler PARENT_PATH compiler_dir)
find_path(HEADROOM_CLANG_DIR clang-offload-packager REQUIRED
  HINTS ${compiler_dir} /usr/lib/llvm-19/bin)
string(REGEX REPLACE /$ "" HEADROOM_CLANG_DIR ${HEADROOM_CLANG_DIR})
find_path(HEADROOM_OPENMP_INCLUDE_DIR omp-tools.h REQUIRED NO_DEFAULT_PATH
  PATHS ${HEADROOM_CLANG_DIR}/.. PATH_SUFFIXES lib/clang/19/include include)

# With conda-forge's compiler, what is built must need nothing from its environment.
set(conda_sysroot ${HEADROOM_CLANG_DIR}/../x86_64-conda-linux-gnu/sysroot)
if(EXISTS ${conda_sysroot})
  list(APPEND CMAKE_PREFIX_PATH ${HEADROOM_TOOLCHAIN_DIR}/llvm-22 ${HEADROOM_CLANG_DIR}/..)
  add_link_options(--no-default-config --sysroot=${conda_sysroot} -static-libgcc)
  set(ZLIB_USE_STATIC_LIBS ON)
endif()

find_package(Threads REQUIRED)
# LLVM 22's libraries decode, as 19's drop bits that newer compilers set. 19's tools build device code.
execute_process(COMMAND llvm-config-22 --cmakedir
  OUTPUT_VARIABLE llvm_on_path OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS ${llvm_on_path} /usr/lib/llvm-22)
if(EXISTS ${conda_sysroot})
  set_target_properties(zstd::libzstd_shared PROPERTIES
    IMPORTED_CONFIGURATIONS "" IMPORTED_LOCATION ${LLVM_LIBRARY_DIR}/libzstd.a
    IMPORTED_LOCATION_RELEASE ${LLVM_LIBRARY_DIR}/libzstd.a)
  set(CMAKE_SKIP_BUILD_RPATH ON)
endif()
add_library(llvm_headers INTERFACE)
target_include_directories(llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

find_path(HEADROOM_HSA_INCLUDE_DIR hsa/hsa_ext_amd.h REQUIRED
  HINTS ${HEADROOM_DEPS_DIR} ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
add_library(hsa_headers INTERFACE)
target_include_directories(hsa_headers SYSTEM INTERFACE ${HEADROOM_HSA_INCLUDE_DIR})

find_library(HEADROOM_ROCR_LIBRARY hsa-runtime64 REQUIRED
  HINTS ${HEADROOM_HSA_INCLUDE_DIR}/../lib)
find_path(HEADROOM_DEVICE_LIBS_DIR oclc_abi_version_500.bc REQUIRED
  HINTS ${HEADROOM_DEPS_DIR} ENV ROCM_PATH /opt/rocm PATH_SUFFIXES lib/amdgcn/bitcode amdgcn/bitcode)

find_file(HEADROOM_LIBOMPTARGET libomptarget.so.18.1 REQUIRED
  HINTS ${HEADROOM_DEPS_DIR} /usr/lib/llvm-18 PATH_SUFFIXES lib)
cmake_path(GET HEADROOM_LIBOMPTARGET PARENT_PATH libomptarget_dir)
find_file(HEADROOM_UPSTREAM_PLUGIN libomptarget.rtl.amdgpu.so.18.1 REQUIRED
  HINTS ${libomptarget_dir})
