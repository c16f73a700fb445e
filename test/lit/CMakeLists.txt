find_program(HEADROOM_PYTHON python3 REQUIRED HINTS ${HEADROOM_CLANG_DIR} /usr/bin)
find_file(HEADROOM_LIT NAMES lit.py lit REQUIRED
  HINTS ${HEADROOM_CLANG_DIR}/../build/utils/lit ${HEADROOM_CLANG_DIR} PATH_SUFFIXES bin)
find_path(HEADROOM_FILECHECK_DIR FileCheck REQUIRED
  HINTS ${HEADROOM_CLANG_DIR} ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm)
set(run_lit ${PROJECT_BINARY_DIR}/test/run-lit)
configure_file(support/run-lit.in ${run_lit} @ONLY)

# The suites of one run share the programs that they build alike.
set(programs ${CMAKE_CURRENT_BINARY_DIR}/programs)
add_test(NAME lit.forget-programs COMMAND ${CMAKE_COMMAND} -E rm -rf ${programs})
set_tests_properties(lit.forget-programs PROPERTIES FIXTURES_SETUP programs)

# lit uses every core itself, so these run one at a time.
function(add_lit_suite name)
  add_test(NAME lit.${name} COMMAND ${run_lit} ${CMAKE_CURRENT_SOURCE_DIR}
    -Dreuse=${programs} ${ARGN})
  set_tests_properties(lit.${name} PROPERTIES
    LABELS lit RUN_SERIAL ON TIMEOUT 3600 FIXTURES_REQUIRED programs)
endfunction()

# What scripts/test runs.
add_lit_suite(gfx90a -Darch=gfx90a)
add_lit_suite(rocr.gfx90a -Dgpu=rocr -Darch=gfx90a)
set(short_set "--filter=samples/(wave|carry|deep)")
add_lit_suite(gfx1100.short -Darch=gfx1100 ${short_set})

# What .ci/run adds.
set(in_ci CONFIGURATIONS CI Everything)
add_lit_suite(gfx1100 -Darch=gfx1100 ${in_ci})
add_lit_suite(upstream -Dplugin=upstream ${in_ci})
add_lit_suite(llvm-18 -Dhost=llvm-18 ${in_ci})
add_lit_suite(clang-22 -Dclang=22 ${in_ci})
add_lit_suite(no-diagnostics -Ddiagnostics=off ${in_ci})
add_lit_suite(jit-always -Djit=always ${in_ci})
add_lit_suite(gfx942.hip -Darch=gfx942 "--filter=hip/(hostcall|memory|stack|work)" ${in_ci})
if(EXISTS ${HEADROOM_CLANG_DIR}/../lib/libomptarget.devicertl.a)
  add_lit_suite(llvm-runtime -Druntime=llvm "--filter=(device|grid|failures|samples)/" ${in_ci})
endif()
foreach(arch gfx942 gfx1100 gfx1036)
  add_lit_suite(rocr.${arch} -Dgpu=rocr -Darch=${arch} ${in_ci})
endforeach()
foreach(arch gfx900 gfx906 gfx908 gfx942 gfx1010 gfx1030 gfx1101 gfx1102)
  add_lit_suite(${arch}.short -Darch=${arch} ${short_set} ${in_ci})
  add_lit_suite(${arch} -Darch=${arch} CONFIGURATIONS Everything)
endforeach()

# LLVM has no device runtime for these, and clang 19 does not know them all.
set(runtime_set "device/(constructs|reductions|locks|printf_once)|images/globals|stack/overflow")
foreach(arch gfx950 gfx1012 gfx1200)
  add_lit_suite(${arch}.short -Darch=${arch} -Dclang=22 "--filter=${runtime_set}" ${in_ci})
endforeach()
