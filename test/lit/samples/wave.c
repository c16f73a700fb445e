// Counts lanes with a ballot, and prints the wave size that the kernel really ran with.

// RUN: %libomptarget-compile-run-and-check-generic -DWAVE=%wave-size
// CHECK: wave=[[WAVE]] thirds=43

#include <omp.h>
#include <stdio.h>

int main(void) {
  int wave = 0, thirds = 0;
#pragma omp target parallel num_threads(128) map(tofrom : wave, thirds)
  {
    (void)wave, (void)thirds; // The host passes only the variables that it sees the region use.
#ifdef __AMDGCN__
    unsigned long all = __builtin_amdgcn_ballot_w64(1);
    unsigned long some = __builtin_amdgcn_ballot_w64(omp_get_thread_num() % 3 == 0);
    if (__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)) == 0) {
#pragma omp atomic write
      wave = __builtin_popcountl(all);
#pragma omp atomic
      thirds += __builtin_popcountl(some);
    }
#endif
  }
  printf("wave=%d thirds=%d\n", wave, thirds);
  return thirds != 43;
}
