// Declare-target variables and links, indirect calls, and the device's constructors and destructors.

// RUN: %libomptarget-compilexx-run-and-check-generic
// RUN: %if headroom-plugin %{ %libomptarget-compilexx-generic -mcode-object-version=6 \
// RUN:   && %t | FileCheck %s --check-prefixes CHECK,OURS %}

// RUN: %if upstream-plugin %{ %t 2>&1 | grep 'printf and assert in kernels print only with' %}

// CHECK: initial=7 updated=9 linked=30
// CHECK-NEXT: indirect=6 9
// CHECK-NEXT: constructed=55
// OURS-NEXT: destroyed=56

#include <cstdio>
#include <omp.h>

#pragma omp begin declare target
int counter = 7;
volatile int ten = 10;

// The device's constructor needs a stack like any other kernel.
__attribute__((noinline)) int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

struct Witness {
  int value = fibonacci(ten);
  ~Witness() {
    if (!omp_is_initial_device())
      std::printf("destroyed=%d\n", value);
  }
} witness;

// Clang 19 lists indirect functions for the plugin, but leaves it to the program to look them up.
extern "C" void *__llvm_omp_indirect_call_lookup(void *host_function);
#pragma omp end declare target

#ifndef __AMDGCN__
extern "C" void *__llvm_omp_indirect_call_lookup(void *host_function) { return host_function; }
#endif

int linked[3] = {5, 10, 15};
#pragma omp declare target link(linked)

int twice(int value) { return omp_is_initial_device() ? -1 : 2 * value; }
int thrice(int value) { return omp_is_initial_device() ? -1 : 3 * value; }
#pragma omp declare target to(thrice, twice) indirect

int main() {
  int initial = 0, sum = 0;
#pragma omp target map(from : initial)
  initial = omp_is_initial_device() ? -1 : counter;
  counter = 8;
#pragma omp target update to(counter)
#pragma omp target map(to : linked) map(from : sum)
  {
    ++counter;
    sum = linked[0] + linked[1] + linked[2];
  }
#pragma omp target update from(counter)
  std::printf("initial=%d updated=%d linked=%d\n", initial, counter, sum);

  void *functions[] = {reinterpret_cast<void *>(twice), reinterpret_cast<void *>(thrice)};
  int results[2] = {};
#pragma omp target map(to : functions) map(from : results)
  for (int i = 0; i < 2; ++i)
    results[i] = reinterpret_cast<int (*)(int)>(__llvm_omp_indirect_call_lookup(functions[i]))(3);
  std::printf("indirect=%d %d\n", results[0], results[1]);

  int constructed = 0;
#pragma omp target map(from : constructed)
  constructed = witness.value++;
  std::printf("constructed=%d\n", constructed);
}
