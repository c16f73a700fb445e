// Subtracts 128-bit numbers with an inline-assembly borrow chain through vcc, in every lane.

// RUN: %libomptarget-compileopt-run-and-check-generic
// RUN: %libomptarget-compile-generic -O0 && %libomptarget-run-generic | %fcheck-generic
// CHECK: {{^}}ok

#include <omp.h>
#include <stdint.h>
#include <stdio.h>

typedef unsigned __int128 u128;

#if defined(__GFX9__)
#define SUB "v_sub_co_u32 %0, vcc, %0, %4\n"
#define SUBB(d, s) "v_subb_co_u32 " d ", vcc, " d ", " s ", vcc\n"
#else
#define SUB "v_sub_co_u32 %0, vcc_lo, %0, %4\n"
#define SUBB(d, s) "v_sub_co_ci_u32 " d ", vcc_lo, " d ", " s ", vcc_lo\n"
#endif

#pragma omp declare target
static u128 subtract(u128 a, u128 b) {
  uint32_t x0 = a, x1 = a >> 32, x2 = a >> 64, x3 = a >> 96;
#ifdef __AMDGCN__
  uint32_t y0 = b, y1 = b >> 32, y2 = b >> 64, y3 = b >> 96;
  __asm__(SUB SUBB("%1", "%5") SUBB("%2", "%6") SUBB("%3", "%7")
          : "+&v"(x0), "+&v"(x1), "+&v"(x2), "+&v"(x3)
          : "v"(y0), "v"(y1), "v"(y2), "v"(y3)
          : "vcc");
#endif
  return (u128)x3 << 96 | (u128)x2 << 64 | (u128)x1 << 32 | x0;
}
#pragma omp end declare target

int main(void) {
  enum { N = 1000 };
  static u128 a[N], b[N], d[N];
  for (int i = 0; i < N; ++i) {
    a[i] = (u128)i << (i % 120);
    b[i] = (u128)(N - i) << (i * 7 % 120);
  }
#pragma omp target teams distribute parallel for map(to : a, b) map(from : d)
  for (int i = 0; i < N; ++i)
    d[i] = subtract(a[i], b[i]);
  for (int i = 0; i < N; ++i)
    if (d[i] != a[i] - b[i])
      return printf("wrong: element %d\n", i), 1;
  puts("ok");
}
