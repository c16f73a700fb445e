// Recursion: stack [DEPTH [LIMIT]]. A level takes about 100 bytes.
// RUN: %hip -g %s -o %t
// RUN: %run %t | FileCheck %s
// CHECK: {{^}}ok
//
// HIP gives this 1 KiB, and at most 16 KiB whatever its limit is.
// RUN: %silently %run %t 600 | FileCheck %s
// RUN: LIBOMPTARGET_STACK_SIZE=100000 %silently %run %t 600 100000 | FileCheck %s
//
// The guard stops an overflow where nothing else checks.
// RUN: LIBOMPTARGET_STACK_SIZE=4K %silently reports %run %t 600 2>&1 | FileCheck %s --check-prefix=GUARD
// GUARD: limit 1024
// GUARD-NEXT: headroom: stack overflow in the kernel walk(int*, int) at {{.*}}stack.hip:{{[0-9]+}}, team 0, thread 0
// GUARD-NEXT: the kernel had 4096 bytes a work-item (from LIBOMPTARGET_STACK_SIZE) and needed at least 4{{[0-9][0-9][0-9]$}}
// GUARD-NEXT: in descend(int), {{.*}}stack.hip:
// GUARD: run with LIBOMPTARGET_STACK_SIZE=
//
// The software GPU tells the whole need.
// RUN: %if diagnostics %{ HEADROOM_KERNEL_STACK=walk=8K reports %run %t 600 2>&1 | FileCheck %s --check-prefix=NEED %}
// NEED: the kernel had 8192 bytes a work-item (from HEADROOM_KERNEL_STACK's walk) and needed {{[3-7][0-9][0-9][0-9][0-9]$}}
//
// It is never less than HIP has asked for.
// RUN: LIBOMPTARGET_STACK_SIZE=256 %silently %run %t 100 16384 | FileCheck %s
// RUN: LIBOMPTARGET_STACK_SIZE=256 reports %run %t 600 2>&1 | FileCheck %s --check-prefix=ASKED
// ASKED: the kernel had 1024 bytes a work-item (as the program's runtime asked)
//
// RUN: HEADROOM_SUMMARY=1 HEADROOM_TRACE=%t.json HEADROOM_KERNEL_STACK=wlak=1K %run %t 600 2>&1 | FileCheck %s --check-prefix=SUMMARY
// SUMMARY: warning: HEADROOM_KERNEL_STACK's wlak matches no kernel that ran
// SUMMARY: summary of kernels
// SUMMARY: 1 {{.*}} {{[3-7][0-9][0-9][0-9][0-9]}}, measured 0 the kernel walk(int*, int) at
// SUMMARY: LIBOMPTARGET_STACK_SIZE={{[0-9]+}} covers this run
// RUN: %python -m json.tool --sort-keys %t.json | FileCheck %s --check-prefix=TRACE
// TRACE: "stack_reason": "dynamic: the default
// TRACE-NEXT: "teams": 1,
// TRACE-NEXT: "threads": 64
// TRACE: "dur": {{[1-9]}}
// TRACE-NEXT: "name": "walk(int*, int)"
//
// RUN: LIBOMPTARGET_STACK_SIZE=lots reports %run %t 2>&1 | FileCheck %s --check-prefix=SETTING
// SETTING: headroom: LIBOMPTARGET_STACK_SIZE="lots" is not valid
#include "Inputs/check.h"

__device__ __noinline__ int descend(int Depth) {
  volatile int Frame[16];
  Frame[Depth % 16] = Depth;
  return Depth == 0 ? 0 : descend(Depth - 1) + Frame[Depth % 16];
}

__global__ void walk(int *Out, int Depth) { Out[threadIdx.x] = descend(Depth + threadIdx.x / 64); }

int main(int Count, char **Arguments) {
  int Depth = Count > 1 ? std::atoi(Arguments[1]) : 100;
  size_t Limit = Count > 2 ? std::atoi(Arguments[2]) : Count > 1 ? 0 : 16384;
  if (Limit)
    HIP(hipDeviceSetLimit(hipLimitStackSize, Limit));
  HIP(hipDeviceGetLimit(&Limit, hipLimitStackSize));
  std::printf("limit %zu\n", Limit);
  std::fflush(stdout);
  int *Out = zeroed<int>(64);
  walk<<<1, 64>>>(Out, Depth);
  EXPECT(fetched(Out, 64)[63] == Depth * (Depth + 1) / 2);
  std::puts("ok");
}
