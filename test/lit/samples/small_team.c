// A generic-mode kernel whose constant thread limit is less than a wave. Its parallel loops must still run.

// REQUIRES: headroom-plugin
// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^}}ok

#include <omp.h>
#include <stdio.h>

int main(void) {
  int threads[64] = {0};
#pragma omp target teams distribute num_teams(1) thread_limit(32) map(tofrom : threads)
  for (int row = 0; row < 2; ++row) {
    __asm__ volatile("" ::: "memory"); // Keeps the kernel in generic mode.
#pragma omp parallel for
    for (int i = 0; i < 32; ++i)
      threads[row * 32 + i] = omp_is_initial_device() ? -1 : omp_get_num_threads();
  }
  for (int i = 0; i < 64; ++i)
    if (threads[i] < 1 || threads[i] > 32)
      return printf("wrong: element %d saw %d threads\n", i, threads[i]), 1;
  puts("ok");
}
