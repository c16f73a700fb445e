# What is linked into kernels: one bitcode module for every processor, built by the oldest compiler.

set(CMAKE_CXX_FLAGS "")
set(CMAKE_CXX_FLAGS_RELEASE "")

function(add_device_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_compile_options(${target} PRIVATE --target=amdgcn-amd-amdhsa -emit-llvm -O2 -g0
    -nogpulib -ffreestanding -fconvergent-functions -fno-sanitize=all -fno-unroll-loops
    # Without this, nothing here could be inlined into a program.
    -fbuiltin
    -Wno-unknown-assumption -fvisibility-global-new-delete=source "SHELL:-Xclang -mcode-object-version=none")
  # The files declare the C library's functions, each with the types that suit it.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endfunction()

add_device_objects(device_libc
  libc/atomics.cpp libc/complex.cpp libc/cxx_support.cpp libc/endings.cpp libc/integers.cpp
  libc/notes.cpp libc/output.cpp libc/string.cpp)
add_device_objects(device_runtime
  libc/allocation.cpp libc/heap.cpp libc/stdio.cpp
  openmp/barrier.cpp openmp/dispatched_loops.cpp openmp/kernel.cpp
  openmp/locks.cpp openmp/memory.cpp openmp/ompx.cpp openmp/parallel.cpp openmp/reduction.cpp
  openmp/routines.cpp openmp/static_loops.cpp openmp/tasks.cpp openmp/workers.cpp)
set(fortran_parts assignment characters matrices pointers printing reductions remainders stop)
foreach(part IN LISTS fortran_parts)
  add_device_objects(device_${part} fortran/${part}.cpp)
  target_compile_options(device_${part} PRIVATE -Wno-c99-extensions)
  # Linking drops the source's path.
  add_custom_command(OUTPUT ${part}.bc
    COMMAND ${HEADROOM_CLANG_DIR}/llvm-link $<TARGET_OBJECTS:device_${part}> -o ${part}.bc
    DEPENDS device_${part} $<TARGET_OBJECTS:device_${part}>)
endforeach()
add_device_objects(device_after_19 openmp/abi_version.cpp)
add_device_objects(device_beside_llvm libc/stdio.cpp openmp/locks.cpp)
target_compile_definitions(device_beside_llvm PRIVATE BESIDE_LLVM_RUNTIME)

# These define what the compiler would turn them into.
set_source_files_properties(libc/allocation.cpp libc/atomics.cpp libc/integers.cpp libc/stdio.cpp
  libc/string.cpp PROPERTIES COMPILE_OPTIONS -fno-builtin)
# A program's own copy of the maths library is private to each of its files.
set(maths ocml oclc_daz_opt_off oclc_finite_only_off oclc_unsafe_math_off
  oclc_correctly_rounded_sqrt_on oclc_isa_version_900)
list(TRANSFORM maths REPLACE ".+"
  "-Xclang;-mlink-builtin-bitcode;-Xclang;${HEADROOM_DEVICE_LIBS_DIR}/\\0.bc")
set_source_files_properties(libc/complex.cpp fortran/remainders.cpp PROPERTIES
  COMPILE_OPTIONS "${maths}")

# Before clang 21 a library holds a host object with the module in it. Clang takes it from there only
# for the architectures that the program has, and adds no image for it.
function(add_device_archive name form)
  set(archive ${HEADROOM_LIB_DIR}/${name})
  string(MAKE_C_IDENTIFIER ${name} stem)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  set(member ${stem}.bc)
  if(form STREQUAL EMBEDDED)
    set(member ${stem}.o)
    set(embed
      COMMAND ${HEADROOM_CLANG_DIR}/clang-offload-packager -o ${stem}.image
        --image=file=${stem}.bc,triple=amdgcn-amd-amdhsa,arch=generic,kind=openmp
      COMMAND ${HEADROOM_CLANG_DIR}/clang -c -x c /dev/null -o ${member}
        -Xclang -fembed-offload-object=${stem}.image)
  else()
    # Members of their own, which a program links only if it calls them.
    list(TRANSFORM fortran_parts APPEND .bc OUTPUT_VARIABLE parts)
    list(APPEND member ${parts})
    list(APPEND ARGN ${parts})
  endif()
  cmake_path(GET archive PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${archive}
    COMMAND ${HEADROOM_CLANG_DIR}/llvm-link ${objects} -o ${stem}.bc
    ${embed}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
    COMMAND ${HEADROOM_CLANG_DIR}/llvm-ar rcs ${archive} ${member}
    DEPENDS ${ARGN} ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  set_property(DIRECTORY APPEND PROPERTY archives ${archive})
endfunction()

# Each has the name under which its compilers ask for LLVM's.
set(runtime device_libc device_runtime)
add_device_archive(device/19/libomptarget.devicertl.a EMBEDDED ${runtime})
add_device_archive(device/20/libomptarget.devicertl.a EMBEDDED ${runtime} device_after_19)
add_device_archive(device/21/libompdevice.a BARE ${runtime} device_after_19)
add_device_archive(libheadroom_device.a EMBEDDED device_libc device_beside_llvm)

get_directory_property(archives archives)
add_custom_target(device_library ALL DEPENDS ${archives})
