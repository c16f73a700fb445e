// printf, malloc and assert in kernels, which call on a thread of the host.
// RUN: %hip -g %s -o %t
// RUN: %run %t | FileCheck %s --check-prefixes=CHECK,OK
// RUN: %if xnack && software-gpu %{ HSA_XNACK=1 %run %t | FileCheck %s --check-prefixes=CHECK,OK %}
// CHECK: team 1 thread 2: 0.50 x
// OK-NEXT: ok
//
// RUN: fails %run %t assert 2>&1 | FileCheck %s --check-prefix=ASSERT
// ASSERT: hostcall.hip:{{.*}}Value < 3{{.*}} failed
// ASSERT-NEXT: team 1 thread 2
// ASSERT: headroom: {{trap in|queue error on .*[[:space:]]+launched last on that queue:}} the kernel insist(int) at {{.*}}hostcall.hip:
//
// RUN: %if diagnostics %{ headroom check %t 2>&1 | FileCheck %s --check-prefixes=CHECK,OK %}
#include "Inputs/check.h"

#include <cassert>

__global__ void greet() {
  if (blockIdx.x == 1 && threadIdx.x == 2)
    printf("team %d thread %d: %.2f %s\n", int(blockIdx.x), int(threadIdx.x), 0.5, "x");
}

__global__ void allocate(int *Out) {
  auto *Own = static_cast<volatile int *>(malloc(100));
  Own[24] = threadIdx.x;
  Out[threadIdx.x] = Own[24];
  free(const_cast<int *>(Own));
}

__global__ void insist(int Value) { assert(Value < 3); }

int main(int Count, char **) {
  greet<<<2, 64>>>();
  HIP(hipDeviceSynchronize());
  insist<<<1, 1>>>(Count + 1);
  int *Out = zeroed<int>(64);
  allocate<<<1, 64>>>(Out);
  EXPECT(fetched(Out, 64)[41] == 41);
  std::puts("ok");
}
