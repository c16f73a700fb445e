// A bad access is reported with its region, line, team and thread, and with what the address is.

// RUN: %libomptarget-compile-generic -g -fopenmp-extensions
// DEFINE: %{check} = 2>&1 | FileCheck %s --check-prefixes EARLIER

// REQUIRES: diagnostics
// RUN: fails %t null %{check},NULL
// RUN: fails %t host %{check},HOST
// RUN: fails %t freed %{check},FREED
// RUN: fails %t past-end 1000 %{check},PAST-END -DBYTES=8000
// RUN: fails %t lds %{check},LDS
// RUN: fails %t trap %{check},TRAP
// RUN: fails %t long-copy %{check},LONG-COPY
// RUN: fails %t bad-free %{check},BAD-FREE

// Sizes that fill a block, a page, and more than the plugin caches.
// RUN: for count in 64 512 4096 1048576; do \
// RUN:   fails %t past-end $count %{check},PAST-END -DBYTES=$((count * 8)) || exit; \
// RUN: done
// RUN: env LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 fails %t past-end 1000 \
// RUN:   %{check},PAST-END -DBYTES=8000

// EARLIER: earlier output

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  int count;
  double *values;
} Series;

void null_pointer(double *nothing) {
  // NULL: headroom: bad memory access in the target region at {{.*}}bad_access.c:[[#@LINE+3]] (null_pointer), team 0, thread 0
  // NULL-NEXT: store of 8 bytes {{.*}}null
  // NULL-NEXT: in the region, {{.*}}bad_access.c:[[#@LINE+2]]
#pragma omp target is_device_ptr(nothing)
  nothing[1] = 1; // NOLINT(bugprone-*): the mistake under test.
}

void host_pointer(void) {
  Series series = {1000, calloc(1000, sizeof(double))};
  // HOST: bad memory access in {{.*}} (host_pointer)
  // HOST-NEXT: host {{.*}}mapped
  // HOST-NEXT: bad_access.c:[[#@LINE+3]]
  // HOST: map what the pointer points to
#pragma omp target map(tofrom : series)
  series.values[3] = 1;
}

void freed_memory(void) {
  double *block = omp_target_alloc(8, 0);
  double value = 0;
  omp_target_free(block, 0);
  // FREED: bad memory access in {{.*}} (freed_memory)
  // FREED-NEXT: load of 8 bytes {{.*}}freed
#pragma omp target is_device_ptr(block) map(from : value)
  value = *block;
}

void past_end(int count) {
  double *values = calloc(count, sizeof(double));
  // PAST-END: bad memory access in {{.*}} (past_end), team 2, thread 5
  // PAST-END-NEXT: store of 8 bytes {{.*}} past an allocation of [[BYTES]] bytes
  // PAST-END-NEXT: bad_access.c:[[#@LINE+4]]
#pragma omp target teams num_teams(3) map(tofrom : values[0 : count])
#pragma omp parallel
  if (omp_get_team_num() == 2 && omp_get_thread_num() == 5)
    values[count] = 1;
}

void lds(int index) {
  // LDS: LDS access out of bounds in {{.*}} (lds)
  // LDS: bad_access.c:[[#@LINE+3]]
  // LDS: ompx_dyn_cgroup_mem
#pragma omp target ompx_dyn_cgroup_mem(64)
  ((volatile int *)llvm_omp_target_dynamic_shared_alloc())[index] = 1;
}

void trap(int guilty) {
  // TRAP: trap in the target region at {{.*}} (trap), team 0, thread 70
  // TRAP: bad_access.c:[[#@LINE+3]]
#pragma omp target parallel
  if (omp_get_thread_num() == guilty)
    __builtin_trap();
}

void bad_free(void) {
  void *block = omp_target_alloc(8, 0);
  omp_target_free(block, 0);
  // BAD-FREE: headroom: cannot free 0x{{.*}} on device 0
  omp_target_free(block, 0);
}

void long_copy(void) {
  char source[16] = {0};
  // LONG-COPY: a copy of 16 bytes {{.*}} past an allocation of 8 bytes
  // LONG-COPY-NEXT: memory fault on device 0
  // LONG-COPY-NEXT: omp_target_memcpy
  omp_target_memcpy(omp_target_alloc(8, 0), source, 16, 0, 0, 0, omp_get_initial_device());
}

int main(int argc, char **argv) {
  puts("earlier output");
  if (!strcmp(argv[1], "null"))
    null_pointer(NULL);
  if (!strcmp(argv[1], "host"))
    host_pointer();
  if (!strcmp(argv[1], "freed"))
    freed_memory();
  if (!strcmp(argv[1], "past-end"))
    past_end((int)strtol(argv[2], NULL, 10));
  if (!strcmp(argv[1], "lds"))
    lds(4000);
  if (!strcmp(argv[1], "trap"))
    trap(70);
  if (!strcmp(argv[1], "long-copy"))
    long_copy();
  if (!strcmp(argv[1], "bad-free"))
    bad_free();
}
