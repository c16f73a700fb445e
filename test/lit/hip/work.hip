// Streams, events, graphs, cooperative launches and hiprtc. An argument picks one part.
// RUN: %hip %s -o %t -lhiprtc
// RUN: %run %t 2>&1 | FileCheck %s --implicit-check-not=headroom:
// CHECK: {{^}}ok
// Timing a kernel takes three packets, so the real queue fills before HIP's own does.
// RUN: HEADROOM_SUMMARY=1 %run %t streams 2>&1 | FileCheck %s --check-prefixes=CHECK,COUNTED
// COUNTED: 17001 {{.*}} the kernel scaleAndAdd(int*, int, int)
//
// RUN: %if diagnostics %{ headroom check %t cooperative | FileCheck %s %}
//
// RUN: %if simulated-gpu %{ %gpus=%arch,%arch %run %t peers | FileCheck %s %}
#include "Inputs/check.h"

#include <hip/hip_cooperative_groups.h>
#include <hip/hiprtc.h>

#include <cstring>

__global__ void scaleAndAdd(int *Value, int Factor, int Term) { *Value = *Value * Factor + Term; }

__device__ __noinline__ int countDown(int Depth) {
  volatile int Frame[4] = {1};
  return Depth == 0 ? 0 : countDown(Depth - 1) + Frame[0];
}
__global__ void recurse(int *Out, int Depth) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *Out = countDown(Depth);
}

/// Each block reads what the next has written.
__global__ void rotate(int *Values, int *Out) {
  if (threadIdx.x == 0)
    Values[blockIdx.x] = blockIdx.x + 1;
  cooperative_groups::this_grid().sync();
  // ROCm 6 has no acquire after that wait, which `headroom check` would report.
  __threadfence();
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Values[(blockIdx.x + 1) % gridDim.x];
}

static void streams() {
  int *Value = zeroed<int>(1);
  hipStream_t First, Second;
  hipEvent_t Begun, Added;
  HIP(hipStreamCreate(&First));
  HIP(hipStreamCreateWithPriority(&Second, hipStreamNonBlocking, -1));
  HIP(hipEventCreate(&Begun));
  HIP(hipEventCreate(&Added));
  HIP(hipEventRecord(Begun, First));
  // More than a queue holds.
  constexpr int Launches = 17000;
  for (int I = 0; I < Launches; ++I)
    scaleAndAdd<<<1, 1, 0, First>>>(Value, 1, 1);
  HIP(hipEventRecord(Added, First));
  HIP(hipStreamWaitEvent(Second, Added, 0));
  scaleAndAdd<<<1, 1, 0, Second>>>(Value, 2, 0);
  bool WasCalled = false;
  auto Note = [](hipStream_t, hipError_t, void *Flag) { *static_cast<bool *>(Flag) = true; };
  HIP(hipStreamAddCallback(Second, Note, &WasCalled, 0));
  HIP(hipStreamSynchronize(Second));
  float Milliseconds = 0;
  HIP(hipEventElapsedTime(&Milliseconds, Begun, Added));
  EXPECT(WasCalled && Milliseconds > 0 && fetched(Value, 1)[0] == 2 * Launches);
  HIP(hipStreamDestroy(First));
  HIP(hipStreamDestroy(Second));
}

/// Default stacks for full grids on several streams must fit side by side.
static void deepStreams() {
  constexpr int Count = 4;
  int *Out = zeroed<int>(Count);
  for (int I = 0; I < Count; ++I) {
    hipStream_t Own;
    HIP(hipStreamCreate(&Own));
    recurse<<<1024, 256, 0, Own>>>(Out + I, 10 + I);
  }
  HIP(hipDeviceSynchronize());
  EXPECT(fetched(Out, Count) == std::vector{10, 11, 12, 13});
}

static void graphs() {
  int *Value = zeroed<int>(1);
  hipStream_t Stream;
  hipGraph_t Graph;
  hipGraphExec_t Runnable;
  HIP(hipStreamCreate(&Stream));
  HIP(hipStreamBeginCapture(Stream, hipStreamCaptureModeGlobal));
  recurse<<<1, 1, 0, Stream>>>(Value, 200);
  scaleAndAdd<<<1, 1, 0, Stream>>>(Value, 3, 1);
  HIP(hipStreamEndCapture(Stream, &Graph));
  HIP(hipGraphInstantiate(&Runnable, Graph, nullptr, nullptr, 0));
  HIP(hipGraphLaunch(Runnable, Stream));
  HIP(hipStreamSynchronize(Stream));
  EXPECT(fetched(Value, 1)[0] == 601);
}

static void cooperative() {
  constexpr int Blocks = 12;
  int *Values = zeroed<int>(Blocks), *Out = zeroed<int>(Blocks);
  void *Arguments[] = {&Values, &Out};
  HIP(hipLaunchCooperativeKernel(rotate, Blocks, 128, Arguments, 0, nullptr));
  EXPECT(fetched(Out, Blocks) == std::vector{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 1});
}

static void compiled() {
  hiprtcProgram Program;
  const char *Source = "extern \"C\" __global__ void set(int *Out) { *Out = 42; }";
  EXPECT(hiprtcCreateProgram(&Program, Source, "set.hip", 0, nullptr, nullptr) == HIPRTC_SUCCESS);
  EXPECT(hiprtcCompileProgram(Program, 0, nullptr) == HIPRTC_SUCCESS);
  size_t Size = 0;
  EXPECT(hiprtcGetCodeSize(Program, &Size) == HIPRTC_SUCCESS);
  std::vector<char> Code(Size);
  EXPECT(hiprtcGetCode(Program, Code.data()) == HIPRTC_SUCCESS);

  hipModule_t Module;
  hipFunction_t Function;
  HIP(hipModuleLoadData(&Module, Code.data()));
  HIP(hipModuleGetFunction(&Function, Module, "set"));
  int *Out = zeroed<int>(1);
  void *Arguments[] = {&Out};
  HIP(hipModuleLaunchKernel(Function, 1, 1, 1, 1, 1, 1, 0, nullptr, Arguments, nullptr));
  EXPECT(fetched(Out, 1)[0] == 42);
  HIP(hipModuleUnload(Module));
}

static void peers() {
  int *First = zeroed<int>(1);
  recurse<<<1, 1>>>(First, 300);
  HIP(hipDeviceSynchronize());
  HIP(hipSetDevice(1));
  int *Second = zeroed<int>(1);
  HIP(hipMemcpyPeer(Second, 1, First, 0, sizeof(int)));
  EXPECT(fetched(Second, 1)[0] == 300);
  recurse<<<1, 1>>>(Second, 400);
  EXPECT(fetched(Second, 1)[0] == 400);
}

int main(int Count, char **Arguments) {
#define PART(Name)                                                                                 \
  if (Count < 2 || !std::strcmp(Arguments[1], #Name))                                              \
  Name()
  PART(streams);
  PART(deepStreams);
  PART(graphs);
  PART(cooperative);
  PART(compiled);
  if (Count > 1)
    PART(peers);
  std::puts("ok");
}
