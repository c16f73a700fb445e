// HEADROOM_TRACE holds kernels and copies, and is valid however the program ends.

// RUN: %libomptarget-compile-generic
// RUN: rm -f %t*.json
// RUN: export HEADROOM_TRACE=%t.json
// DEFINE: %{summarize} = %python %S/Inputs/summarize.py

// RUN: %t && %{summarize} %t.json | FileCheck %s
// CHECK: device 0, copy to device: copy to device {"bytes": 4000}
// CHECK-NEXT: device 0, queue 0: __omp_offloading_{{.*}}_größe_l{{.*}}"finished": true, "grid": 192,
// CHECK-SAME: "stack_bytes": 0, {{.*}} "teams": 3, "threads": 64}
// CHECK-NEXT: device 0, copy from device: copy from device {"bytes": 4000}

// RUN: fails %t trap && %{summarize} %t.json | FileCheck %s --check-prefixes CHECK,TRAP
// TRAP-NEXT: queue 0: __omp_offloading_{{.*}}_main_{{.*}}"finished": false

// RUN: not --crash %t killed && %{summarize} %t.json | FileCheck %s

// RUN: env OMPI_COMM_WORLD_RANK=3 %t && %{summarize} %t.rank3.json | FileCheck %s

// While another process is writing the file, this one takes a name of its own.
// RUN: flock %t.json %t && %{summarize} %t.pid*.json | FileCheck %s

#include <omp.h>
#include <signal.h>
#include <string.h>

int größe(void) {
  int values[1000] = {0};
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(64) map(values)
  for (int i = 0; i < 1000; ++i)
    values[i] += omp_is_initial_device();
  return values[0];
}

int main(int argc, char **argv) {
  int on_host = größe();
  if (argc > 1 && !strcmp(argv[1], "killed"))
    raise(SIGKILL);
  if (argc > 1) {
#pragma omp target
    __builtin_trap();
  }
  return on_host;
}
