// Regions from many threads and tasks at once, in the orders that OpenMP promises.

// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %if headroom-plugin %{ env LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES=1 \
// RUN:   LIBOMPTARGET_AMDGPU_HSA_QUEUE_SIZE=64 LIBOMPTARGET_AMDGPU_STREAM_BUSYWAIT=20 \
// RUN:   %libomptarget-run-generic | FileCheck %s %}

// CHECK: threads: ok
// CHECK-NEXT: chain: ok
// CHECK-NEXT: fan: ok

#include <omp.h>
#include <stdbool.h>
#include <stdio.h>

enum { THREADS = 80, TASKS = 200, LENGTH = 4096 };

static void report(const char *name, bool passed) {
  printf("%s: %s\n", name, passed ? "ok" : "wrong");
}

// This comes first, so that the threads race to load the image. They are more than a queue of 64
// packets holds, and all but one must wait for another's upload of the table.
static bool threads(void) {
  static int table[LENGTH];
  for (int i = 0; i < LENGTH; ++i)
    table[i] = i;
  int wrong = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : wrong)
  for (int round = 0; round < 5; ++round) {
    int own = omp_get_thread_num(), sum = own;
#pragma omp target teams distribute parallel for num_teams(2) map(to : table) reduction(+ : sum)
    for (int i = 0; i < 128; ++i)
      sum += omp_is_initial_device() ? 0 : table[LENGTH - 1 - i];
    wrong += sum != own + 128 * (LENGTH - 1) - 127 * 64;
  }
  return !wrong;
}

// The steps do not commute.
static bool chain(void) {
  unsigned value = 1, expected = 1;
#pragma omp target enter data map(to : value) depend(out : value) nowait
  for (unsigned step = 0; step < TASKS; ++step) {
#pragma omp target map(value) depend(inout : value) nowait
    value = omp_is_initial_device() ? 0 : value * 31 + step;
    expected = expected * 31 + step;
  }
#pragma omp target exit data map(from : value) depend(in : value) nowait
#pragma omp taskwait
  return value == expected;
}

static bool fan(void) {
  int results[TASKS] = {0};
  for (int task = 0; task < TASKS; ++task) {
#pragma omp target map(from : results[task : 1]) nowait
    results[task] = omp_is_initial_device() ? -1 : task;
  }
#pragma omp taskwait
  for (int task = 0; task < TASKS; ++task)
    if (results[task] != task)
      return false;
  return true;
}

int main(void) {
  report("threads", threads());
  report("chain", chain());
  report("fan", fan());
}
