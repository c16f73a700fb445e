# The files of lib/headroom/ that Headroom does not compile.

function(place_in_lib source name)
  file(REAL_PATH ${source} source)
  configure_file(${source} ${HEADROOM_LIB_DIR}/${name} COPYONLY)
endfunction()

# The last libomptarget that loads plugins, under the name that clang-19's programs ask for. It takes
# the plugin that lies beside it, so LLVM's own goes one level down.
place_in_lib(${HEADROOM_LIBOMPTARGET} libomptarget.so.19.1)
place_in_lib(${HEADROOM_UPSTREAM_PLUGIN} upstream/libomptarget.rtl.amdgpu.so)
place_in_lib(${PROJECT_SOURCE_DIR}/cmake/clang.cfg clang.cfg)

file(GLOB device_libs RELATIVE ${HEADROOM_DEVICE_LIBS_DIR} ${HEADROOM_DEVICE_LIBS_DIR}/*.bc)
foreach(name IN LISTS device_libs)
  place_in_lib(${HEADROOM_DEVICE_LIBS_DIR}/${name} amdgcn/bitcode/${name})
endforeach()
