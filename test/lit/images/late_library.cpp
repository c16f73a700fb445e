// A library is opened while other threads offload, and offloads from its constructor and destructor.

// REQUIRES: headroom-plugin, headroom-host
// RUN: %clangxx-generic -DLIBRARY -fPIC -shared %s -o %t.so
// RUN: %libomptarget-compilexx-generic -ldl
// RUN: for round in 1 2 3 4 5; do timeout 60 %t %t.so | FileCheck %s || exit; done
// RUN: env LD_PRELOAD=$LD_PRELOAD:%t.so %t %t.so | FileCheck %s --check-prefix LINKED

// CHECK: constructor: 1
// CHECK-NEXT: destructor: 2
// CHECK-NEXT: device destructor: 2
// CHECK-NEXT: regions on the host: 0

// LINKED: constructor: 1
// LINKED-NEXT: regions on the host: 0
// LINKED-NEXT: destructor: 2
// LINKED-NEXT: device destructor: 2

#include <atomic>
#include <cstdio>
#include <dlfcn.h>
#include <omp.h>

#ifdef LIBRARY
#pragma omp begin declare target
struct Counter {
  int value = 0;
  ~Counter() {
    if (!omp_is_initial_device())
      std::printf("device destructor: %d\n", value);
  }
} counter;
#pragma omp end declare target

static struct Owner {
  static int next() {
    int value = 0;
#pragma omp target map(from : value)
    value = omp_is_initial_device() ? -1 : ++counter.value;
    return value;
  }
  Owner() { std::printf("constructor: %d\n", next()); }
  ~Owner() { std::printf("destructor: %d\n", next()); }
} owner;
#else
int main(int argc, char **argv) {
  std::atomic<int> regions = 0;
  std::atomic<bool> is_open = false;
  int on_host = 0;
#pragma omp parallel num_threads(3) reduction(+ : on_host)
  while (!is_open) {
#pragma omp target map(on_host)
    on_host += omp_is_initial_device();
    if (++regions > 20 && omp_get_thread_num() == 0) {
      dlclose(dlopen(argv[1], RTLD_NOW));
      is_open = true;
    }
  }
  std::printf("regions on the host: %d\n", on_host);
}
#endif
