// `headroom flags` builds C and C++ at each level, with and without -g, in one step or two, for one
// architecture or several, and with no warning.

// DEFINE: %{options} = -Wall -Wextra -Werror -fopenmp $(headroom flags)
// DEFINE: %{check} = %libomptarget-run-generic | %fcheck-generic

// These programs have no sanitizer's runtime.
// UNSUPPORTED: sanitizer
// RUN: clang -O0 -g --offload-arch=gfx90a %{options} %s -lm -o %t && %{check}
// RUN: clang++ -O1 --offload-arch=gfx90a %{options} -x c++ %s -o %t && %{check}
// RUN: clang -O2 -g -D_FORTIFY_SOURCE=2 --offload-arch=gfx90a %{options} -c %s -o %t.o
// RUN: clang --offload-arch=gfx90a %{options} %t.o -lm -o %t && %{check}
// RUN: clang++ -O3 --offload-arch=gfx90a,gfx1100 %{options} -x c++ -c %s -o %t.o
// RUN: clang++ -O3 --offload-arch=gfx90a,gfx1100 %t.o %{options} -o %t && %{check}
// RUN: env HEADROOM_GPU=gfx1100 %{check}
// CHECK: on_host=0 root=1.414214

// The device library adds no image of its own, and LD_LIBRARY_PATH still has the last word.
// RUN: headroom inspect %t | grep -c 'code object' | grep -x 2
// RUN: llvm-readelf --dynamic %t | grep 'RUNPATH.*lib/headroom'

// The flags do no harm where nothing is offloaded, as in a configure script's checks.
// RUN: clang %{options} %s -lm -o %t.host

// Such a program runs under LLVM's plugin too, which has nowhere to print.
// RUN: env LIBOMPTARGET_PLUGIN=upstream %libomptarget-run-generic

// RUN: clang -O2 -fopenmp --offload-arch=gfx90a -nogpulib -c %S/../samples/deep.c -o %t.o
// RUN: %if libomptarget-19 %{ clang -O2 -fopenmp --offload-arch=gfx90a %t.o -o %t.plain %}
// RUN: %if libomptarget-19 %{ %run %t.plain 100 | grep -x ok %}

#include <assert.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>

int main(void) {
  volatile double two = 2;
  int on_host = 1;
#pragma omp target map(from : on_host)
  {
    assert(two > 0);
    on_host = omp_is_initial_device();
    printf("on_host=%d root=%f\n", on_host, pow(two, 1 / two));
  }
  return on_host;
}
