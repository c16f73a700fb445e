// Reductions across the threads of a team and across teams, also more teams than the reduction
// buffer has room for.

// RUN: %libomptarget-compile-run-and-check-generic

#include <omp.h>
#include <stdio.h>

typedef struct {
  int value, index;
} Peak;
#pragma omp declare reduction(highest:Peak : omp_out =                                             \
                                  omp_in.value > omp_out.value ? omp_in : omp_out)                 \
    initializer(omp_priv = {-1, -1})

static void operators(int teams) {
  long sum = 0;
  double halves = 0;
  int least = 1 << 30, most = 0, on_host = 0;
  unsigned char bits = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(96)                 \
    reduction(+ : sum, halves) reduction(min : least) reduction(max : most) reduction(^ : bits)    \
    reduction(|| : on_host)
  for (int i = 1; i <= 100002; ++i) {
    sum += i;
    halves += 0.5;
    least = i < least ? i : least;
    most = i > most ? i : most;
    bits ^= i;
    on_host = on_host || omp_is_initial_device();
  }
  printf("sum=%ld halves=%.1f least=%d most=%d bits=%d on_host=%d\n", sum, halves, least, most,
         bits, on_host);
}

int main(void) {
  // CHECK-COUNT-3: sum=5000250003 halves=50001.0 least=1 most=100002 bits=163 on_host=0
  operators(1);
  operators(7);
  operators(1100);

  int bins[4] = {0};
  Peak peak = {-1, -1};
#pragma omp target teams distribute parallel for reduction(+ : bins[0 : 4])                        \
    reduction(highest : peak)
  for (int i = 0; i < 1001; ++i) {
    bins[i % 4] += 1;
    if (i * 10 % 1001 > peak.value)
      peak = (Peak){i * 10 % 1001, i};
  }
  // CHECK: bins=251,250,250,250 peak=1000 at 100
  printf("bins=%d,%d,%d,%d peak=%d at %d\n", bins[0], bins[1], bins[2], bins[3], peak.value,
         peak.index);
}
