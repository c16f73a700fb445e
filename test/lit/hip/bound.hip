// A call through a pointer gets the bound that its code proves, which HIP would cut to 1 KiB.
// RUN: %hip %s -o %t
// RUN: HEADROOM_SUMMARY=1 %silently %run %t 2>&1 | FileCheck %s
// CHECK: {{^}}ok
// CHECK: 1 {{[0-9.]+}} 200{{[0-9][0-9]}} 200{{[0-9][0-9]}}, proven 0 the kernel choose(int*, int)
#include "Inputs/check.h"

template <int Words> __device__ __noinline__ int sumOfFrame(int Mark) {
  volatile int Frame[Words];
  for (volatile int &Each : Frame)
    Each = Mark;
  int Sum = 0;
  for (int Each : Frame)
    Sum += Each;
  return Sum;
}

__device__ int (*Choices[])(int) = {sumOfFrame<4>, sumOfFrame<5000>};

__global__ void choose(int *Out, int Which) {
  int Item = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Item] = Choices[Which](Item);
}

int main() {
  constexpr int Items = 512;
  int *Out = zeroed<int>(Items);
  choose<<<2, Items / 2>>>(Out, 1);
  std::vector<int> Sums = fetched(Out, Items);
  for (int Item = 0; Item < Items; ++Item)
    EXPECT(Sums[Item] == 5000 * Item);
  std::puts("ok");
}
