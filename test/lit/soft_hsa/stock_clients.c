// Debian's own libomptarget 19 and amdgpu-arch run on the software GPU, with none of our plugin.
// REQUIRES: software-gpu, headroom-plugin, libomptarget-19
// They have no sanitizer's runtime.
// UNSUPPORTED: sanitizer
// Debian has no device runtime for these.
// UNSUPPORTED: gfx950, gfx1012, gfx12
// RUN: export LD_LIBRARY_PATH=%headroom-lib/soft_hsa:$(llvm-config --libdir)
// RUN: HEADROOM_GPU=%arch,gfx1030 amdgpu-arch | FileCheck %s --check-prefix=ARCH -DARCH=%arch
// ARCH: [[ARCH]]
// ARCH-NEXT: gfx1030
//
// RUN: clang -O2 -gline-tables-only -fopenmp --offload-arch=%arch --rocm-device-lib-path=%headroom-lib/amdgcn/bitcode %s -o %t
// RUN: ldd %t | not grep headroom/libomptarget
// RUN: timeout 120 %t | FileCheck %s
// RUN: env -u HEADROOM_GPU timeout 120 %t | FileCheck %s
// RUN: LIBOMPTARGET_INFO=-1 timeout 120 %t 2> /dev/null | FileCheck %s
// CHECK: on_device=1 sum=499500 last=1048575
//
// So does a program with Headroom's device runtime.
// RUN: clang -O2 -fopenmp --offload-arch=%arch --config=%headroom-lib/clang.cfg %s -o %t.ours
// RUN: ldd %t.ours | not grep headroom/libomptarget
// RUN: timeout 120 %t.ours | FileCheck %s
//
// Such a client explains nothing, so the runtime does.
// RUN: fails %t overrun 2>&1 | FileCheck %s --check-prefixes=CHECK,FAULT
// FAULT-NEXT: headroom: the software GPU stopped kernel __omp_offloading_{{.*}}_main_l
// FAULT-NEXT: store of 4 bytes at 0x{{.*}}, 0 bytes past an allocation of 4194304 bytes
//
// RUN: HEADROOM_GPU=gfx9a fails amdgpu-arch 2>&1 | FileCheck %s --check-prefix=SETTING
// SETTING: headroom: HEADROOM_GPU=gfx9a: there is no software GPU named 'gfx9a'
#include <omp.h>
#include <stdio.h>

enum { COUNT = 1 << 20 };
static int values[COUNT];

int main(int argc, char **argv) {
  (void)argv;
  int on_device = 0;
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(from : on_device)
  for (int i = 0; i < 1000; i++) {
    sum += i;
    on_device = !omp_is_initial_device();
  }
#pragma omp target teams distribute parallel for map(from : values) nowait
  for (int i = 0; i < COUNT; i++)
    values[i] = i;
#pragma omp taskwait
  printf("on_device=%d sum=%ld last=%d\n", on_device, sum, values[COUNT - 1]);

  // FAULT-NEXT: in {{.*}}stock_clients.c:[[#@LINE+2]]
#pragma omp target map(alloc : values)
  values[COUNT - 2 + argc] = 1;
}
