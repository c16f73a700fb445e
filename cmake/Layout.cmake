# The files of the build folder's lib/ that Headroom does not compile.

function(place_in_lib source name)
  file(REAL_PATH ${source} source)
  configure_file(${source} ${HEADROOM_LIB_DIR}/${name} COPYONLY)
endfunction()

# The last libomptarget that loads plugins, under the name that clang-19's programs ask for. It takes
# the plugin that lies beside it, so LLVM's own goes one level down.
place_in_lib(${HEADROOM_LIBOMPTARGET} libomptarget.so.19.1)
place_in_lib(${HEADROOM_UPSTREAM_PLUGIN} upstream/libomptarget.rtl.amdgpu.so)

# A distribution's libomptarget opens plugins from inside libLLVM, which does not look beside it.
# Once ours is among the libraries that it needs, that search finds it already loaded.
execute_process(COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-readelf --needed-libs ${HEADROOM_LIBOMPTARGET}
  OUTPUT_VARIABLE needed_libraries COMMAND_ERROR_IS_FATAL ANY)
if(needed_libraries MATCHES libLLVM)
  find_program(HEADROOM_PATCHELF patchelf REQUIRED)
  foreach(change "--add-needed;libomptarget.rtl.amdgpu.so" "--set-rpath;$ORIGIN:${libomptarget_dir}")
    execute_process(COMMAND ${HEADROOM_PATCHELF} ${change} ${HEADROOM_LIB_DIR}/libomptarget.so.19.1
      COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endif()

file(GLOB device_libs RELATIVE ${HEADROOM_DEVICE_LIBS_DIR} ${HEADROOM_DEVICE_LIBS_DIR}/*.bc)
foreach(name IN LISTS device_libs)
  place_in_lib(${HEADROOM_DEVICE_LIBS_DIR}/${name} amdgcn/bitcode/${name})
endforeach()

# What users' builds read. Each finds the rest from where it lies.
include(CMakePackageConfigHelpers)
configure_file(cmake/package/clang.cfg lib/headroom/clang.cfg COPYONLY)
configure_file(cmake/package/headroom.pc.in lib/pkgconfig/headroom.pc @ONLY)
configure_file(cmake/package/HeadroomConfig.cmake lib/cmake/Headroom/HeadroomConfig.cmake COPYONLY)
write_basic_package_version_file(lib/cmake/Headroom/HeadroomConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
