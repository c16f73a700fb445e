// Locks exclude other waves and teams. Waiting for a thread of the same wave is reported.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %if headroom-plugin %{ %libomptarget-run-fail-generic same-wave 2>&1 | %fcheck-generic --check-prefix=SAME %}

#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv) {
  omp_lock_t lock;
  int count = 0, free_taken = 0, held_taken = 1, stride = argc > 1 ? 1 : 64;
#pragma omp target enter data map(alloc : lock)
#pragma omp target map(from : free_taken, held_taken)
  {
    omp_init_lock(&lock);
    free_taken = omp_test_lock(&lock) && !omp_is_initial_device();
    held_taken = omp_test_lock(&lock);
    omp_unset_lock(&lock);
  }
  // CHECK: free_taken=1 held_taken=0
  printf("free_taken=%d held_taken=%d\n", free_taken, held_taken);

#pragma omp target teams num_teams(8) thread_limit(256) map(tofrom : count)
#pragma omp parallel num_threads(256)
  for (int round = 0; round < 50 && omp_get_thread_num() % stride == 0; ++round) {
    omp_set_lock(&lock);
    *(volatile int *)&count += 1;
    omp_unset_lock(&lock);
  }
  // CHECK: count=1600
  // SAME: headroom: deadlock in omp_set_lock: the lock is held by a thread of the same wave
  // SAME-NEXT: use 'omp critical'
  printf("count=%d\n", count);
}
