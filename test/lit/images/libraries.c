// Several libraries with images of their own: linked, opened, closed and opened again.

// REQUIRES: headroom-host
// RUN: %if headroom-plugin %{ library=UNLOADED %} %else %{ library=KEPT %}
// DEFINE: %{check} = FileCheck %s --check-prefix $library
// RUN: %clang-generic -DLIBRARY=10 -fPIC -shared %s -o %t.10.so
// RUN: cp %s %t.20.c && %clang-generic -DLIBRARY=20 -fPIC -shared %t.20.c -o %t.20.so
// RUN: %clang-generic -DOFFLOADS %s -o %t -ldl && %t %t.10.so %t.20.so | %{check}
// RUN: env LD_PRELOAD=$LD_PRELOAD:%t.20.so %t %t.10.so %t.20.so | grep -x '1. 21 1. 22 1. 23 end'

// A program that knows nothing of OpenMP, with the GPU left to follow the first library.
// RUN: clang %s -o %t.plain -ldl
// RUN: %if !sanitizer %{ env %if software-gpu %{ HEADROOM_GPU=software %} \
// RUN:   %t.plain %t.10.so %t.20.so | %{check} %}

// dlclose unloads a library with its variables. LLVM's plugin cannot let go of one.
// UNLOADED: 11 21 11 21 11 21 end
// KEPT: 11 21 12 22 13 23 end

#include <dlfcn.h>
#include <stdio.h>

#if defined(LIBRARY) || defined(OFFLOADS)
#include <omp.h>
#endif

#ifdef LIBRARY
#pragma omp begin declare target
static int calls = LIBRARY;
#pragma omp end declare target

int next(void) {
  int result = 0;
#pragma omp target map(from : result)
  result = omp_is_initial_device() ? -1 : ++calls;
  return result;
}
#else
int main(int argc, char **argv) {
  int on_host = 0;
  for (int round = 0; round < 6; ++round) {
    // Closing a library unused, and offloading while it is closed, must leave no trace.
    dlclose(dlopen(argv[1 + round % 2], RTLD_NOW));
#ifdef OFFLOADS
#pragma omp target map(on_host)
    on_host |= omp_is_initial_device();
#endif
    void *library = dlopen(argv[1 + round % 2], RTLD_NOW);
    printf("%d ", ((int (*)(void))dlsym(library, "next"))());
    dlclose(library);
  }
  puts(on_host ? "on the host" : "end");
}
#endif
