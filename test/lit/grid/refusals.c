// A launch that cannot be run as asked is refused, with the kernel's name and the numbers.

// RUN: %libomptarget-compile-generic -fopenmp-extensions
// DEFINE: %{check} = 2>&1 | FileCheck %s --check-prefixes REFUSED

// REFUSED: earlier output
// REFUSED-NEXT: headroom: refused to launch the target region at line {{[0-9]+}} of
// REFUSED-NEXT: kernel __omp_offloading_

// RUN: %t bare 3 1024 | FileCheck %s --check-prefix BARE
// BARE: runs=3072
// RUN: fails %t bare 16777216 256 %{check},GRID
// GRID: 16777216 teams x 256 threads is 4294967296 work-items, over the limit of 4294967295
// RUN: fails %t bare 1 1025 %{check},WORKGROUP
// WORKGROUP: workgroup of 1025 threads is over the limit of 1024
// RUN: fails %t bare 0 64 %{check},EMPTY
// EMPTY: its grid is empty

// RUN: fails %t lds 65537 %{check},LDS
// RUN: env LIBOMPTARGET_SHARED_MEMORY_SIZE=65537 fails %t lds 0 %{check},LDS
// LDS: fixed + 65537 dynamic bytes is over the limit of 65536

// RUN: fails %t one-thread %{check},ONE
// ONE: compiled for teams of 1 thread in generic mode
// ONE: raise thread_limit

// RUN: fails %t one-sided %{check},ONE-SIDED
// ONE-SIDED: uses 1 variables of the host, but the host passes 0
// ONE-SIDED-NEXT: only one side of an #ifdef

// The compiler refuses most frames past the cap itself, so this one is written into the descriptors.
// RUN: %python %S/../failures/Inputs/damage.py %t %t.large fixed-stack 300000
// RUN: fails %t.large lds 0 %{check},STACK
// STACK: fixed stack of 300000 bytes a work-item is over the cap of {{131056|262112}}

// OpenMP lets the runtime lower this count. The kernel traps so as not to run it all.
// RUN: env LIBOMPTARGET_INFO=16 fails %t many 2000000000 2>&1 | FileCheck %s --check-prefix LOWERED
// LOWERED: num_teams was lowered from 2000000000 to 16777215

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  int first = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
  int second = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 0;
  int runs = 0;
  puts("earlier output");
  if (!strcmp(argv[1], "bare")) {
#pragma omp target teams ompx_bare num_teams(first) thread_limit(second) map(runs)
#ifdef __AMDGCN__
    __atomic_fetch_add(&runs, 1, __ATOMIC_RELAXED);
#else
    runs = -1;
#endif
  } else if (!strcmp(argv[1], "lds")) {
#pragma omp target ompx_dyn_cgroup_mem(first) map(runs)
    ++runs;
  } else if (!strcmp(argv[1], "one-sided")) {
#pragma omp target map(runs)
    {
#ifdef __AMDGCN__
      ++runs;
#endif
    }
  } else if (!strcmp(argv[1], "many")) {
#pragma omp target teams num_teams(first)
    __builtin_trap();
  } else {
#pragma omp target teams distribute num_teams(1) thread_limit(1) map(runs)
    for (int team = 0; team < 1; ++team) {
      __asm__ volatile("" ::: "memory"); // Keeps the kernel in generic mode.
#pragma omp parallel
      ++runs;
    }
  }
  printf("runs=%d\n", runs);
}
