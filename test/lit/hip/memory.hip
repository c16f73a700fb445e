// Each kind of memory and of copy. An argument picks one part.
// RUN: %hip %s -o %t
// RUN: %run %t | FileCheck %s
// RUN: %if xnack && software-gpu %{ HSA_XNACK=1 %run %t | FileCheck %s %}
// CHECK: {{^}}ok
#include "Inputs/check.h"

#include <cstring>

__device__ int Counter;
__managed__ int Managed;
__constant__ int Table[4];

__global__ void increment(int *Values) { ++Values[threadIdx.x]; }
__global__ void incrementManaged() { ++Managed; }
__global__ void sumTable() { atomicAdd(&Counter, Table[threadIdx.x]); }

static void incrementFromHost(int *Host, int *Device) {
  Host[3] = 7;
  increment<<<1, 4>>>(Device);
  HIP(hipDeviceSynchronize());
  EXPECT(Host[3] == 8);
}

static void fills() {
  for (size_t Size : {1, 3, 17, 4099, 5000001}) {
    char *From = zeroed<char>(Size + 1), *To = zeroed<char>(Size);
    HIP(hipMemset(From + 1, 5, Size));
    HIP(hipMemcpy(To, From + 1, Size, hipMemcpyDeviceToDevice));
    EXPECT(fetched(To, Size) == std::vector<char>(Size, 5));
    EXPECT(fetched(From, 1)[0] == 0);
    HIP(hipFree(From));
    HIP(hipFree(To));
  }
}

static void large() {
  std::vector<int> Host(10 << 20, 9);
  int *Device;
  HIP(hipMalloc(&Device, Host.size() * sizeof(int)));
  HIP(hipMemcpy(Device, Host.data(), Host.size() * sizeof(int), hipMemcpyHostToDevice));
  EXPECT(fetched(Device, Host.size()) == Host);
}

static void pitched() {
  int In[5][12], Out[5][12] = {};
  for (int I = 0; I < 60; ++I)
    In[I / 12][I % 12] = I;
  void *Device;
  size_t Pitch, Row = sizeof(In[0]);
  HIP(hipMallocPitch(&Device, &Pitch, Row, 5));
  HIP(hipMemcpy2D(Device, Pitch, In, Row, Row, 5, hipMemcpyHostToDevice));
  HIP(hipMemcpy2D(Out, Row, Device, Pitch, Row, 5, hipMemcpyDeviceToHost));
  EXPECT(std::memcmp(In, Out, sizeof(In)) == 0);
}

static void symbols() {
  int Values[] = {1, 2, 3, 4}, Sum;
  HIP(hipMemcpyToSymbol(HIP_SYMBOL(Table), Values, sizeof(Values)));
  sumTable<<<1, 4>>>();
  HIP(hipMemcpyFromSymbol(&Sum, HIP_SYMBOL(Counter), sizeof(Sum)));
  EXPECT(Sum == 10);
}

static void pinned() {
  int *Values;
  HIP(hipHostMalloc(&Values, 16));
  incrementFromHost(Values, Values);
  HIP(hipHostFree(Values));
}

static void registered() {
  std::vector<int> Values(4);
  void *Device;
  HIP(hipHostRegister(Values.data(), 16, hipHostRegisterMapped));
  HIP(hipHostGetDevicePointer(&Device, Values.data(), 0));
  incrementFromHost(Values.data(), static_cast<int *>(Device));
  HIP(hipHostUnregister(Values.data()));
}

static void managed() {
  int *Values;
  HIP(hipMallocManaged(&Values, 16));
  incrementFromHost(Values, Values);
  HIP(hipFree(Values));
}

static void managedVariable() {
  Managed = 7;
  incrementManaged<<<1, 1>>>();
  HIP(hipDeviceSynchronize());
  EXPECT(Managed == 8);
}

static void fineGrained() {
  int *Values;
  HIP(hipExtMallocWithFlags(reinterpret_cast<void **>(&Values), 16, hipDeviceMallocFinegrained));
  HIP(hipMemset(Values, 0, 16));
  increment<<<1, 4>>>(Values);
  EXPECT(fetched(Values, 4)[3] == 1);
}

static void ordered() {
  int *Values;
  HIP(hipMallocAsync(reinterpret_cast<void **>(&Values), 16, nullptr));
  HIP(hipMemsetAsync(Values, 0, 16));
  increment<<<1, 4>>>(Values);
  EXPECT(fetched(Values, 4)[3] == 1);
  HIP(hipFreeAsync(Values, nullptr));
}

int main(int Count, char **Arguments) {
#define PART(Name)                                                                                 \
  if (Count < 2 || !std::strcmp(Arguments[1], #Name))                                              \
  Name()
  PART(fills);
  PART(large);
  PART(pitched);
  PART(symbols);
  PART(pinned);
  PART(registered);
  PART(managed);
  PART(managedVariable);
  PART(fineGrained);
  PART(ordered);
  std::puts("ok");
}
