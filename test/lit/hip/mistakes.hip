// The commands and the reports name a HIP program's kernels and lines.
// REQUIRES: diagnostics
// RUN: %hip -gline-tables-only --offload-compress %s -o %t
//
// The software GPU takes its architecture from the bundle, and says so.
// RUN: env -u HEADROOM_GPU %run %t 2>&1 | FileCheck %s -DARCH=%arch
// CHECK: headroom: no usable AMD GPU ({{.*}}); using a software [[ARCH]]
// CHECK-NEXT: ok
//
// RUN: headroom inspect %t | FileCheck %s --check-prefix=INSPECT -DARCH=%arch
// RUN: reports %run %t overrun 2>&1 | FileCheck %s --check-prefix=PAST
// RUN: headroom check %t 2>&1 | FileCheck %s --check-prefix=CLEAN
// RUN: reports headroom check %t race 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: headroom profile --lcov %t.info --html %t.html %t 2>&1 | FileCheck %s --check-prefix=PROFILE --implicit-check-not=rocclr
// RUN: FileCheck %s --check-prefix=LCOV < %t.info
// INSPECT: [[ARCH]], code object v5
// INSPECT-NEXT: instructions that the software GPU lacks: none
// CLEAN: headroom: check: no findings
// LCOV: SF:{{.*}}mistakes.hip
//
// RUN: %run %t masked 2>&1 | FileCheck %s --check-prefix=LACKS
// LACKS: warning: the software GPU lacks hsa_amd_queue_cu_set_mask, and has returned an error for it
// LACKS-NOT: lacks
// LACKS: ok
#include "Inputs/check.h"

#include <string_view>

// INSPECT: source reverse(int*, int, bool), line [[#]]
// PAST: bad memory access in the kernel reverse(int*, int, bool) at {{.*}}mistakes.hip:[[#]], team (0, 1, 0), thread 127
// PROFILE: the kernel reverse(int*, int, bool) at {{.*}}mistakes.hip:[[#]]
__global__ void reverse(int *Values, int Shift, bool Waits) {
  __shared__ int Tile[128];
  int *Own = Values + blockIdx.y * 128;
  Tile[threadIdx.x] = Own[threadIdx.x] + threadIdx.x;
  if (Waits)
    __syncthreads();
  // PAST-NEXT: store of 4 bytes at {{.*}}, 0 bytes past an allocation of 1024 bytes
  // PAST-NEXT: in reverse{{.*}}mistakes.hip:[[#@LINE+5]]
  // PAST: check the index against the size of the allocation
  // RACE: race {{.*}} the kernel reverse(int*, int, bool)
  // RACE: mistakes.hip:[[#@LINE+2]]
  // LCOV: DA:[[#@LINE+1]],{{[1-9]}}
  Own[threadIdx.x + Shift] = Tile[127 - threadIdx.x];
}

int main(int Count, char **Arguments) {
  std::string_view Mistake = Count > 1 ? Arguments[1] : "";
  for (int Try = 0; Try < 2 && Mistake == "masked"; ++Try) {
    hipStream_t Masked;
    uint32_t Mask = 1;
    EXPECT(hipExtStreamCreateWithCUMask(&Masked, 1, &Mask) != hipSuccess);
  }
  int *Values = zeroed<int>(256);
  reverse<<<dim3(1, 2), 128>>>(Values, Mistake == "overrun", Mistake != "race");
  EXPECT(Mistake == "race" || fetched(Values, 256)[128] == 127);
  HIP(hipDeviceSynchronize());
  std::puts("ok");
}
