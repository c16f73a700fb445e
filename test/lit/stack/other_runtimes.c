// Under `headroom run`, LLVM's own runtimes get the stack rule and the guard, whatever their run
// path says. Headroom's plugin keeps its own.
// REQUIRES: simulated-gpu, headroom-plugin, headroom-host, headroom-runtime, clang-19, stack-guard
// REQUIRES: libomptarget-19
// They have no sanitizer's runtime.
// UNSUPPORTED: sanitizer
// RUN: clang -O2 -gline-tables-only -fopenmp --offload-arch=%arch --rocm-device-lib-path=%headroom-lib/amdgcn/bitcode %s -o %t \
// RUN:   -Wl,--disable-new-dtags,-rpath,$(llvm-config --libdir):%rocm/lib
// RUN: headroom run ldd %t | not grep headroom/libomptarget
//
// This is far more than the 16 KiB that LLVM gives.
// RUN: HEADROOM_SUMMARY=1 %silently %run %t 2>&1 | FileCheck %s
// CHECK: on_device=1 depth=1000 shallow=42
// CHECK: summary of kernels
// CHECK-NEXT: launches
// CHECK-NEXT: 1 {{.*}} {{[3-7][0-9][0-9][0-9][0-9]}}, measured 0 the target region at {{.*}}other_runtimes.c:
// CHECK-NEXT: 1 {{.*}} {{[0-9]+}}, proven 0 the target region at
// CHECK-NOT: summary
//
// RUN: LIBOMPTARGET_STACK_SIZE=20000 %silently reports %run %t 2>&1 | FileCheck %s --check-prefix=SMALL
// SMALL: headroom: stack overflow in the target region at {{.*}}other_runtimes.c:
// SMALL-NEXT: the kernel had 20000 bytes a work-item (from LIBOMPTARGET_STACK_SIZE) and needed at least 200
// SMALL-NEXT: in descend, {{.*}}other_runtimes.c:
//
// One summary, as the tool leaves these launches alone.
// RUN: %libomptarget-compile-generic -gline-tables-only
// RUN: HEADROOM_SUMMARY=1 %silently %run %t 2>&1 | FileCheck %s
//
// Debian has no device runtime for LLVM 22, so this takes Headroom's.
// RUN: %if libomptarget-22 %{ clang-22 -O2 -gline-tables-only -fopenmp --offload-arch=%arch %s -o %t.22 \
// RUN:   --rocm-device-lib-path=%headroom-lib/amdgcn/bitcode -Xoffload-linker -L%headroom-lib/device/21 \
// RUN:   -idirafter %headroom-lib/openmp -L%headroom-lib/openmp %}
// RUN: %if libomptarget-22 %{ export LD_LIBRARY_PATH=$(llvm-config-22 --libdir):$(llvm-config --libdir):%rocm/lib:$LD_LIBRARY_PATH %}
// RUN: %if libomptarget-22 %{ headroom run --keep-runtime ldd %t.22 | not grep headroom/libomptarget %}
// RUN: %if libomptarget-22 %{ HEADROOM_SUMMARY=1 %silently %run --keep-runtime %t.22 2>&1 | FileCheck %s %}
// RUN: %if libomptarget-22 %{ %run --keep-runtime llvm-offload-device-info-22 2>&1 | FileCheck %s --check-prefix=INFO -DARCH=%arch --implicit-check-not=headroom: %}
// INFO: Name: {{.*}}[[ARCH]]
#include <omp.h>
#include <stdio.h>

__attribute__((noinline)) static int descend(int depth) {
  volatile int frame[8];
  frame[depth % 8] = 1;
  return depth == 0 ? 0 : descend(depth - 1) + frame[depth % 8];
}

int main(void) {
  int on_device = 0;
  int depth = 1000;
  int shallow = 0;
#pragma omp target map(tofrom : depth, on_device)
  {
    depth = descend(depth);
    on_device = !omp_is_initial_device();
  }
#pragma omp target map(from : shallow)
  shallow = 42;
  printf("on_device=%d depth=%d shallow=%d\n", on_device, depth, shallow);
}
