# Installing and packaging. The build folder is already laid out as an install, and nothing in it
# records its own place, so this is a copy.

install(TARGETS headroom DESTINATION bin)
install(FILES include/headroom.h DESTINATION include)
install(DIRECTORY ${HEADROOM_LIB_DIR} ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig
  DESTINATION lib REGEX "/lib/headroom/rocm(-cxx)?$" EXCLUDE)

set(doc_dir share/doc/headroom)
find_file(HEADROOM_DEVICE_LIBS_LICENSE LICENSE.TXT REQUIRED NO_DEFAULT_PATH
  PATHS ${HEADROOM_DEVICE_LIBS_DIR}/../../.. ${HEADROOM_DEVICE_LIBS_DIR}/../.. ENV ROCM_PATH /opt/rocm
  PATH_SUFFIXES share/doc/ROCm-Device-Libs share/doc/rocm-device-libs)
install(FILES ${HEADROOM_DEVICE_LIBS_LICENSE} DESTINATION ${doc_dir} RENAME LICENSE.rocm-device-libs)
install(FILES LICENSE README.md cmake/package/NOTICE DESTINATION ${doc_dir})
install(DIRECTORY docs examples DESTINATION ${doc_dir})

set(CPACK_GENERATOR TGZ)
if(HEADROOM_CLANG_DIR STREQUAL /usr/lib/llvm-19/bin)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME headroom)
set(CPACK_PACKAGE_VENDOR "The Headroom project")
set(CPACK_PACKAGE_CONTACT "The Headroom project")
set(CPACK_PACKAGE_DESCRIPTION
  "Sizes each kernel's stack, launches only uniform grids, and explains every failure.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# What compiling a program takes. The shared libraries that Headroom needs are added by SHLIBDEPS.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, clang-tools-19, lld-19, libomp-19-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "clang-22, clang-tools-22, lld-22, llvm-22, flang-22, libflang-22-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The alias of ROCr names it, but is loaded only where ROCr already is.
cmake_path(GET HEADROOM_ROCR_LIBRARY PARENT_PATH CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS)
include(CPack)
