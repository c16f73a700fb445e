# find_package(Headroom) gives:
#
#   headroom_offload(<target> ARCHS <arch>...)
#     Compiles and links <target>'s C and C++ with OpenMP offloading for those GPUs, on Headroom.
#   Headroom::headroom
#     The `headroom` command.

get_filename_component(Headroom_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET Headroom::headroom)
  add_executable(Headroom::headroom IMPORTED)
  set_target_properties(Headroom::headroom PROPERTIES
    IMPORTED_LOCATION "${Headroom_PREFIX}/bin/headroom")
endif()

function(headroom_offload target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARCHS")
  if(NOT arg_ARCHS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "headroom: write headroom_offload(${target} ARCHS gfx90a gfx1100 ...)")
  endif()
  foreach(language C CXX)
    set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(CMAKE_${language}_COMPILER_LOADED AND NOT compiler MATCHES "^Clang 19\\.")
      message(FATAL_ERROR "headroom: ${target} needs Clang 19, but the ${language} compiler is "
        "${compiler}. Configure a fresh build folder with CC=clang-19 CXX=clang++-19.")
    endif()
  endforeach()

  get_filename_component(config "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../headroom/clang.cfg" ABSOLUTE)
  string(TOLOWER "${arg_ARCHS}" flags)
  list(TRANSFORM flags PREPEND --offload-arch=)
  list(APPEND flags -fopenmp "--config=${config}")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")

  # A static library's device code is linked by whatever uses the library. Clang takes it only for
  # architectures that some object on the command line has, and otherwise leaves the regions on the
  # host without a word. So the link compiles an empty source.
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    target_link_options(${target} INTERFACE ${flags} -Wno-empty-translation-unit
      "SHELL:-x $<IF:$<LINK_LANGUAGE:C>,c,c++> /dev/null -x none")
  else()
    target_link_options(${target} PRIVATE ${flags})
  endif()
endfunction()
