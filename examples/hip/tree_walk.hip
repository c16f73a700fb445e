// Each thread descends a tree by recursion. That takes far more than the 1 KiB of stack that HIP
// gives a thread, and more than the 16 KiB to which it cuts any limit.
//
//   clang++-19 -O2 -g -x hip --offload-arch=gfx90a tree_walk.hip $(headroom flags --hip)
//   headroom run ./a.out
#include <hip/hip_runtime.h>

#include <cstdio>

constexpr int Trees = 64;
constexpr int Levels = 1000;

__device__ __noinline__ long sumBelow(int Level, int Weight) {
  volatile int Children[4] = {Weight};
  return Level == 0 ? 0 : sumBelow(Level - 1, Weight) + Children[0];
}

__global__ void walk(long *Sums, int Depth) { Sums[threadIdx.x] = sumBelow(Depth, threadIdx.x); }

int main() {
  long *Sums = nullptr;
  hipError_t Status = hipMallocManaged(&Sums, Trees * sizeof(long));
  if (Status == hipSuccess) {
    walk<<<1, Trees>>>(Sums, Levels);
    Status = hipGetLastError();
  }
  if (Status == hipSuccess)
    Status = hipDeviceSynchronize();
  if (Status != hipSuccess) {
    std::printf("HIP failed: %s\n", hipGetErrorName(Status));
    return 1;
  }

  long Total = 0;
  for (int Tree = 0; Tree < Trees; ++Tree)
    Total += Sums[Tree];
  bool IsCorrect = Total == long{Levels} * Trees * (Trees - 1) / 2;
  std::printf("%d trees, %d levels deep, on the device: sum %ld, %s\n", Trees, Levels, Total,
              IsCorrect ? "correct" : "WRONG");
  return IsCorrect ? 0 : 1;
}
