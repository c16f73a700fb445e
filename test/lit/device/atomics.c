// Atomics of each width and kind, and critical sections, from many teams at once.

// RUN: %libomptarget-compile-run-and-check-generic

#include <omp.h>
#include <stdio.h>

enum { N = 3000 };

int main(void) {
  static int seen[N];
  unsigned char narrow = 0;
  short half = 0;
  int ticket = 0, most = 0, guarded = 0, on_host = 0;
  long wide = 0;
  unsigned mask = 0;
  float single = 0;
  double real = 0;
#pragma omp target teams distribute parallel for num_teams(12) thread_limit(128)                   \
    map(tofrom : seen, narrow, half, ticket, most, on_host, wide, mask, single, real)
  for (int i = 0; i < N; ++i) {
    int mine;
#pragma omp atomic capture
    mine = ticket++;
    seen[mine] += 1;
#pragma omp atomic
    narrow += 1;
#pragma omp atomic
    half -= 2;
#pragma omp atomic
    wide += (long)i << 32;
#pragma omp atomic
    mask |= 1u << i % 31;
#pragma omp atomic
    single += 0.25f;
#pragma omp atomic
    real += 1.5;
#pragma omp atomic compare
    most = most < i ? i : most;
#pragma omp atomic write
    on_host = omp_is_initial_device();
  }
  int distinct = 0;
  for (int i = 0; i < N; ++i)
    distinct += seen[i] == 1;
  // CHECK: on_host=0 distinct=3000 narrow=184 half=-6000 wide=4498500 mask=7fffffff
  printf("on_host=%d distinct=%d narrow=%d half=%d wide=%ld mask=%x\n", on_host, distinct, narrow,
         half, wide >> 32, mask);
  // CHECK: single=750 real=4500 most=2999
  printf("single=%g real=%g most=%d\n", single, real, most);

#pragma omp target teams distribute parallel for num_teams(4) thread_limit(128)                    \
    map(tofrom : guarded)
  for (int i = 0; i < 512; ++i) {
#pragma omp critical
    guarded += 1;
  }
  // CHECK: guarded=512
  printf("guarded=%d\n", guarded);
}
