// The tool changes no grid: HIP refuses 100 work-items in workgroups of 64, or runs them if it may.
// RUN: %hip %s -o %t && %run %t | FileCheck %s --check-prefixes=CHECK,UNIFORM
// RUN: %hip -fno-offload-uniform-block %s -o %t && %run %t | FileCheck %s --check-prefixes=CHECK,FREE
// UNIFORM: hipErrorInvalidValue
// FREE: hipSuccess
// CHECK-NEXT: ok
#include "Inputs/check.h"

#include <hip/hip_ext.h>

__global__ void count(int *Out) { atomicAdd(&Out[blockIdx.x], 1); }

int main() {
  int *Out = zeroed<int>(2);
  hipFunction_t Function;
  HIP(hipGetFuncBySymbol(&Function, reinterpret_cast<const void *>(count)));
  void *Arguments[] = {&Out};
  hipError_t Status =
      hipExtModuleLaunchKernel(Function, 100, 1, 1, 64, 1, 1, 0, nullptr, Arguments, nullptr);
  std::puts(hipGetErrorName(Status));
  EXPECT(fetched(Out, 2) == (Status == hipSuccess ? std::vector{64, 36} : std::vector{0, 0}));
  std::puts("ok");
}
