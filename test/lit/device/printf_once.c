// A sequential region prints once. With this as the image's only call, clang's optimizer is apt
// to give up halfway through converting the kernel, and leave it running on every thread.

// REQUIRES: headroom-plugin
// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: 1 x 1.500000
// CHECK-NEXT: devices=1

#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv) {
#pragma omp target
  printf("%d %s %f\n", argc, "x", 1.5);
  // Offloading is mandatory, so with a device the region ran there.
  printf("devices=%d\n", omp_get_num_devices() > 0);
}
