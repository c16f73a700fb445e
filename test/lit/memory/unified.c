// With "omp requires unified_shared_memory", kernels use the host's memory in place.

// RUN: %libomptarget-compile-generic
// RUN: %if xnack %{ env HSA_XNACK=1 %t | FileCheck %s %}
// RUN: %if xnack && software-gpu %{ env HEADROOM_GPU=software %t | FileCheck %s %}
// CHECK: same address=1 heap=2 global=8

// RUN: %if headroom-plugin %{ env HSA_XNACK=0 fails %t 2>&1 | FileCheck %s --check-prefix REFUSED %}
// REFUSED: headroom: {{.*}} requires unified_shared_memory, which needs XNACK, but device 0
// REFUSED-NEXT: {{run with HSA_XNACK=1|map the data instead}}

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp requires unified_shared_memory

#pragma omp begin declare target
int global = 3;
#pragma omp end declare target

int main(void) {
  struct {
    int *unmapped;
  } holder = {calloc(1, sizeof(int))};
  int local = 0;
  int *seen = NULL;
  global = 7;
#pragma omp target map(holder, local, seen)
  if (!omp_is_initial_device()) {
    seen = &local;
    *holder.unmapped = 2;
    ++global;
  }
  printf("same address=%d heap=%d global=%d\n", seen == &local, *holder.unmapped, global);
  free(holder.unmapped);
}
