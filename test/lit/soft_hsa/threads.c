// The software GPU's threads use the cores that the process was given, however OpenMP binds the
// program's own, and all fall asleep when there is no work.
// REQUIRES: software-gpu, gfx90a
// RUN: %libomptarget-compile-generic
// RUN: allowed=$(sed -n 's/Cpus_allowed_list:\s*//p' /proc/self/status)
// RUN: OMP_PROC_BIND=true %libomptarget-run-generic | FileCheck %s -DCORES=$allowed
// RUN: last=${allowed##*[,-]}
// RUN: taskset -c $last %libomptarget-run-generic | FileCheck %s -DCORES=$last
// CHECK: on the device: 100000
// CHECK-NEXT: Cpus_allowed_list: [[CORES]]{{$}}
// CHECK-NEXT: asleep
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// Prints each different value that a line of the status has among the software GPU's threads.
#define STATUS_LINES(name)                                                                         \
  "grep -l headroom-gpu /proc/$PPID/task/*/status | xargs grep -h " name " | sort -u"

int main(void) {
  int count = 0;
#pragma omp parallel
#pragma omp single
#pragma omp target teams distribute parallel for reduction(+ : count)
  for (int i = 0; i < 100000; i++)
    count += !omp_is_initial_device();
  printf("on the device: %d\n", count);
  fflush(stdout);
  if (system(STATUS_LINES("Cpus_allowed_list")) != 0)
    return 1;

  // A thread that spun would not be sleeping, and one with a timer would be switching.
  for (int attempt = 0; attempt < 100; attempt++)
    if (system("look() { " STATUS_LINES(
            "-e State -e ctxt_switches") "; }; "
                                         "before=$(look); sleep 0.1; "
                                         "[ \"$before\" = \"$(look)\" ] && ! look | grep -q "
                                         "running") == 0)
      return puts("asleep"), 0;
  return 1;
}
