find_program(HEADROOM_PYTHON python3 REQUIRED HINTS /usr/bin)
find_file(HEADROOM_LIT lit.py REQUIRED HINTS ${HEADROOM_CLANG_DIR}/../build/utils/lit)
set(run_lit ${PROJECT_BINARY_DIR}/test/run-lit)
configure_file(support/run-lit.in ${run_lit} @ONLY)

# lit uses every core itself, so these run one at a time.
function(add_lit_suite name)
  add_test(NAME lit.${name} COMMAND ${run_lit} ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  set_tests_properties(lit.${name} PROPERTIES LABELS lit RUN_SERIAL ON TIMEOUT 3600)
endfunction()

add_lit_suite(gfx90a -Darch=gfx90a)
add_lit_suite(gfx1100 -Darch=gfx1100)
add_lit_suite(upstream -Dplugin=upstream)
add_lit_suite(llvm-18 -Dhost=llvm-18)
add_lit_suite(clang-22 -Dclang=22 CONFIGURATIONS CI Everything)
add_lit_suite(llvm-runtime -Druntime=llvm "--filter=(device|grid|failures|samples)/")
add_lit_suite(no-diagnostics -Ddiagnostics=off)
add_lit_suite(jit-always -Djit=always CONFIGURATIONS CI Everything)

add_lit_suite(rocr.gfx90a -Dgpu=rocr -Darch=gfx90a)
foreach(arch gfx942 gfx1100 gfx1036)
  add_lit_suite(rocr.${arch} -Dgpu=rocr -Darch=${arch} CONFIGURATIONS CI Everything)
endforeach()

add_lit_suite(gfx942.hip -Darch=gfx942 "--filter=hip/(hostcall|memory|stack|work)"
  CONFIGURATIONS CI Everything)

set(short_set "samples/(wave|carry|deep)")
foreach(arch gfx900 gfx906 gfx908 gfx942 gfx1010 gfx1030 gfx1101 gfx1102)
  add_lit_suite(${arch}.short -Darch=${arch} --filter=${short_set})
  add_lit_suite(${arch} -Darch=${arch} CONFIGURATIONS Everything)
endforeach()

# LLVM has no device runtime for these, and clang 19 does not know them all.
set(runtime_set "device/(constructs|reductions|locks|printf_once)|images/globals|stack/overflow")
foreach(arch gfx950 gfx1012 gfx1200)
  add_lit_suite(${arch}.short -Darch=${arch} -Dclang=22 "--filter=${runtime_set}"
    CONFIGURATIONS CI Everything)
endforeach()
