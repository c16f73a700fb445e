// A library may fail while it is being opened, with the loader's lock held.

// The program has no sanitizer's runtime.
// UNSUPPORTED: sanitizer
// RUN: %clang-generic -DLIBRARY -fPIC -shared %s -o %t.so
// RUN: clang %s -o %t -ldl
// RUN: env LIBOMPTARGET_STACK_SIZE=lots reports %t %t.so 2>&1 | FileCheck %s --check-prefixes CHECK,SETTING
// RUN: reports %t %t.so 2>&1 | FileCheck %s --check-prefixes CHECK,TRAP
// CHECK: earlier output
// SETTING-NEXT: headroom: LIBOMPTARGET_STACK_SIZE="lots" is not valid
// TRAP: headroom: {{trap|queue error}}

#include <dlfcn.h>
#include <stdio.h>

#ifdef LIBRARY
__attribute__((constructor)) static void start(void) {
#pragma omp target
  __builtin_trap();
}
#else
int main(int argc, char **argv) {
  puts("earlier output");
  return dlopen(argv[1], RTLD_NOW) ? 0 : 2;
}
#endif
