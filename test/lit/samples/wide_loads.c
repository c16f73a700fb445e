// A correct program for which the compiler loads past the mapped bytes: it widens two loads and hoists a third.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^}}ok

#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv) {
  _Alignas(4) char bytes[3] = {argc, argc + 1, argc + 2};
  struct {
    _Alignas(16) int x;
    int y, z, w;
  } q = {argc, argc + 1, argc + 2, 0};
  int a[100], out[64], narrow = 0, part = 0, on_host = 1;
  a[50] = argc;
#pragma omp target map(to : bytes) map(from : narrow, on_host)
  narrow = bytes[0] * bytes[1] + bytes[2], on_host = omp_is_initial_device();
#pragma omp target map(to : q.x, q.y, q.z) map(from : part)
  part = q.x * q.y + q.z;
#pragma omp target teams distribute parallel for map(to : a[50 : 10]) map(from : out)
  for (int i = 0; i < 64; ++i) {
    int x = a[50];
    if (argc > 5)
      x += a[99];
    out[i] = x + i;
  }
  if (on_host || narrow != 5 || part != 5 || out[63] != 64)
    return printf("wrong: on_host=%d %d %d %d\n", on_host, narrow, part, out[63]), 1;
  puts("ok");
}
