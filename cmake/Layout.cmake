# The files of the build folder's lib/ that Headroom does not compile.

function(place_in_lib source name)
  file(REAL_PATH ${source} source)
  configure_file(${source} ${HEADROOM_LIB_DIR}/${name} COPYONLY)
endfunction()

# The last libomptarget that loads plugins, under the name that clang-19's programs ask for. It takes
# the plugin that lies beside it.
place_in_lib(${HEADROOM_LIBOMPTARGET} llvm-18/libomptarget.so.19.1)
file(CREATE_LINK libomptarget.so.19.1 ${HEADROOM_LIB_DIR}/llvm-18/libomptarget.so SYMBOLIC)
file(CREATE_LINK ../libomptarget.rtl.amdgpu.so ${HEADROOM_LIB_DIR}/llvm-18/libomptarget.rtl.amdgpu.so
  SYMBOLIC)
place_in_lib(${HEADROOM_UPSTREAM_PLUGIN} upstream/libomptarget.rtl.amdgpu.so)

# A distribution's libomptarget opens plugins from inside libLLVM, which does not look beside it.
# Once ours is among the libraries that it needs, that search finds it already loaded.
execute_process(COMMAND ${HEADROOM_CLANG_DIR}/llvm-readelf --needed-libs ${HEADROOM_LIBOMPTARGET}
  OUTPUT_VARIABLE needed_libraries COMMAND_ERROR_IS_FATAL ANY)
if(needed_libraries MATCHES libLLVM)
  find_program(HEADROOM_PATCHELF patchelf REQUIRED)
  foreach(change "--add-needed;libomptarget.rtl.amdgpu.so" "--set-rpath;$ORIGIN:${libomptarget_dir}")
    execute_process(COMMAND ${HEADROOM_PATCHELF} ${change}
      ${HEADROOM_LIB_DIR}/llvm-18/libomptarget.so.19.1      COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endif()

file(GLOB device_libs RELATIVE ${HEADROOM_DEVICE_LIBS_DIR} ${HEADROOM_DEVICE_LIBS_DIR}/*.bc)
foreach(name IN LISTS device_libs)
  place_in_lib(${HEADROOM_DEVICE_LIBS_DIR}/${name} amdgcn/bitcode/${name})
endforeach()

# Debian's later compilers come without OpenMP's headers and link name, as their package would remove
# LLVM 19's. They use its libomp all the same.
foreach(name omp.h omp-tools.h ompx.h)
  place_in_lib(${HEADROOM_OPENMP_INCLUDE_DIR}/${name} openmp/${name})
endforeach()
if(EXISTS ${HEADROOM_CLANG_DIR}/../lib/libomp.so.5)
  file(WRITE ${HEADROOM_LIB_DIR}/openmp/libomp.so "INPUT(-l:libomp.so.5)\n")
endif()

# The ROCr that scripts/setup installs serves where the system has none. It may need a newer
# libstdc++ than the system's, which C++ programs then have to load from the start. These two are
# links into the checkout, and are not installed.
cmake_path(IS_PREFIX HEADROOM_DEPS_DIR ${HEADROOM_ROCR_LIBRARY} NORMALIZE is_own_rocr)
if(is_own_rocr)
  file(CREATE_LINK ${HEADROOM_DEPS_DIR} ${HEADROOM_LIB_DIR}/rocm SYMBOLIC)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
    OUTPUT_VARIABLE system_libstdcxx OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH ${system_libstdcxx} system_libstdcxx)
  file(REAL_PATH ${HEADROOM_DEPS_DIR}/lib/libstdc++.so.6 own_libstdcxx)
  string(REGEX MATCH "[0-9.]+$" system_version ${system_libstdcxx})
  string(REGEX MATCH "[0-9.]+$" own_version ${own_libstdcxx})
  if(EXISTS ${conda_sysroot} OR 0${own_version} VERSION_GREATER 0${system_version})
    file(MAKE_DIRECTORY ${HEADROOM_LIB_DIR}/rocm-cxx)
    foreach(name libstdc++.so.6 libgcc_s.so.1)
      file(CREATE_LINK ../rocm/lib/${name} ${HEADROOM_LIB_DIR}/rocm-cxx/${name} SYMBOLIC)
    endforeach()
  endif()
endif()

# What users' builds read. Each finds the rest from where it lies.
include(CMakePackageConfigHelpers)
configure_file(include/headroom.h include/headroom.h COPYONLY)
set(compilers clang-20 clang-21 clang-22 flang-22)
foreach(name IN LISTS compilers ITEMS all all-clang all-clang-19 all-clang-from-20 clang
    clang-llvm-runtime hip hip-5 hip-own)
  configure_file(cmake/package/flags/${name}.cfg lib/headroom/${name}.cfg COPYONLY)
endforeach()
configure_file(cmake/package/flags/hip-5.h lib/headroom/hip-5.h COPYONLY)
file(WRITE ${HEADROOM_LIB_DIR}/unsanitized.txt "src:*\nfun:*\n")
foreach(config IN LISTS compilers)
  set(compiler ${config})
  configure_file(cmake/package/headroom.pc.in lib/pkgconfig/headroom-${compiler}.pc @ONLY)
endforeach()
set(config clang)
set(compiler clang-19)
configure_file(cmake/package/headroom.pc.in lib/pkgconfig/headroom.pc @ONLY)
configure_file(cmake/package/HeadroomConfig.cmake lib/cmake/Headroom/HeadroomConfig.cmake COPYONLY)
write_basic_package_version_file(lib/cmake/Headroom/HeadroomConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
