// launches plain|recursive COUNT: times that many launches of one thread, from the first to the
// end of the last.
#include <hip/hip_runtime.h>

#include <chrono>
#include <cstdio>
#include <string>

__device__ __noinline__ int countDown(int Depth) {
  volatile int Step = 1;
  return Depth == 0 ? 0 : countDown(Depth - 1) + Step;
}

__global__ void plain(int *Total, int Amount) { *Total += Amount; }
__global__ void recursive(int *Total, int Amount) { *Total += countDown(Amount); }

int main(int Count, char **Arguments) {
  int *Total = nullptr;
  if (Count != 3 || hipMallocManaged(&Total, sizeof(int)) != hipSuccess)
    return 1;
  auto *Kernel = std::string(Arguments[1]) == "plain" ? plain : recursive;
  auto Launch = [&](int Times) {
    *Total = 0;
    for (int Done = 0; Done < Times; ++Done)
      Kernel<<<1, 1>>>(Total, 2);
    return hipDeviceSynchronize() == hipSuccess && *Total == 2 * Times;
  };

  bool IsCorrect = Launch(100);
  auto Start = std::chrono::steady_clock::now();
  IsCorrect &= Launch(std::stoi(Arguments[2]));
  std::printf("seconds=%f\n",
              std::chrono::duration<double>(std::chrono::steady_clock::now() - Start).count());
  return IsCorrect ? 0 : 1;
}
