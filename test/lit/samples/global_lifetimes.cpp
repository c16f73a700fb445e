// A device global with a run-time constructor, and a host global that offloads before and after main.
// Device constructors must run before the first kernel, and the device must still work at exit.

// RUN: %libomptarget-compilexx-run-and-check-generic
// CHECK: {{^}}ok

#include <cstdio>
#include <cstdlib>
#include <omp.h>

#pragma omp declare target
volatile int stride = 3;
struct Ramp {
  int at[16];
  Ramp() {
    for (int i = 0; i < 16; i++)
      at[i] = 100 + i * stride;
  }
};
Ramp ramp;
#pragma omp end declare target

static void finish(const char *problem) {
  std::printf("wrong: %s\n", problem);
  std::fflush(stdout);
  std::_Exit(1);
}

// Adds the device's ramp to a mapped buffer and checks how many times that has happened.
static void accumulate(int *cells, int times, const char *problem) {
  int copy[16], misplaced = 0;
#pragma omp target map(alloc : cells[0 : 16]) map(from : copy, misplaced)
  {
    for (int i = 0; i < 16; i++)
      copy[i] = cells[i] = cells[i] + ramp.at[i];
    misplaced = omp_is_initial_device();
  }
  if (misplaced)
    finish("ran on the host");
  for (int i = 0; i < 16; i++)
    if (copy[i] != times * (100 + i * 3))
      finish(problem);
}

static struct Owner {
  int cells[16] = {};
  Owner() {
    int *p = cells;
#pragma omp target enter data map(to : p[0 : 16])
    accumulate(p, 1, "the device global was not constructed before the first kernel");
  }
  ~Owner() {
    int *p = cells;
    accumulate(p, 3, "device state was lost before the static destructor");
#pragma omp target exit data map(delete : p[0 : 16])
    std::puts("ok");
  }
} owner;

int main() { accumulate(owner.cells, 2, "device state was lost on entering main"); }
