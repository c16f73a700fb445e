// Every kind of memory, and copies of every size by every route.

// RUN: %libomptarget-compile-generic -fopenmp-extensions -D_GNU_SOURCE -ldl
// RUN: %if simulated-gpu %{ export %gpus=%arch,%arch %}
// RUN: %t | FileCheck %s
// RUN: %if simulated-gpu && headroom-plugin %{ env HEADROOM_INJECT=no-peers %t | FileCheck %s %}
// RUN: %if headroom-plugin %{ env LIBOMPTARGET_LOCK_MAPPED_HOST_BUFFERS=on \
// RUN:   LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 LIBOMPTARGET_AMDGPU_MAX_ASYNC_COPY_BYTES=8K \
// RUN:   %t | FileCheck %s %}

// CHECK: round trips: ok
// CHECK-NEXT: host memory: ok
// CHECK-NEXT: shared memory: ok
// CHECK-NEXT: pinned memory: ok
// CHECK-NEXT: empty sections: ok
// CHECK-NEXT: many maps: ok
// CHECK-NEXT: dynamic LDS: ok

#include <dlfcn.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *llvm_omp_target_alloc_host(size_t size, int device);
void *llvm_omp_target_alloc_shared(size_t size, int device);
void llvm_omp_target_free_host(void *memory, int device);
void llvm_omp_target_free_shared(void *memory, int device);
void *llvm_omp_target_lock_mem(void *memory, size_t size, int device);
void llvm_omp_target_unlock_mem(void *memory, int device);

enum { COUNT = 1 << 16 };

static void report(const char *name, bool passed) {
  printf("%s: %s\n", name, passed ? "ok" : "wrong");
}

// Host, first device, first device again, last device, host. The odd offset spoils all alignment.
static bool round_trip(size_t size) {
  int host = omp_get_initial_device(), last = omp_get_num_devices() - 1;
  char *sent = malloc(size + 1), *received = calloc(size + 2, 1);
  for (size_t i = 0; i <= size; ++i)
    sent[i] = (char)(i % 251 + 1);
  char *first = omp_target_alloc(size + 1, 0), *second = omp_target_alloc(size + 1, 0);
  char *peer = omp_target_alloc(size + 1, last);
  int failed = omp_target_memcpy(first, sent, size, 1, 1, 0, host) |
               omp_target_memcpy(second, first, size, 0, 1, 0, 0) |
               omp_target_memcpy(peer, second, size, 1, 0, last, 0) |
               omp_target_memcpy(received, peer, size, 1, 1, host, last);
  bool passed =
      !failed && !memcmp(sent + 1, received + 1, size) && !received[0] && !received[size + 1];
  omp_target_free(first, 0);
  omp_target_free(second, 0);
  omp_target_free(peer, last);
  free(sent);
  free(received);
  return passed;
}

static bool is_ramp(const int *values, int first) {
  for (int i = 0; i < COUNT; ++i)
    if (values[i] != first + i)
      return false;
  return true;
}

static bool maps_well(int *values) {
  for (int i = 0; i < COUNT; ++i)
    values[i] = i;
#pragma omp target teams distribute parallel for map(values[0 : COUNT])
  for (int i = 0; i < COUNT; ++i)
    values[i] += !omp_is_initial_device();
  return is_ramp(values, 1);
}

static bool is_used_in_place(int *values) {
#pragma omp target teams distribute parallel for is_device_ptr(values)
  for (int i = 0; i < COUNT; ++i)
    values[i] = i + 2 * !omp_is_initial_device();
  return is_ramp(values, 2);
}

static bool pinned_memory(void) {
  int *values = calloc(COUNT, 2 * sizeof(int));
  // libomptarget 18.1's routine never reaches a plugin, so there this calls the plugin itself.
  int (*lock)(int, void *, long, void **) = dlsym(RTLD_DEFAULT, "__tgt_rtl_data_lock");
  void *pinned = NULL;
  if (lock)
    lock(0, values, COUNT * sizeof(int), &pinned);
  else
    pinned = llvm_omp_target_lock_mem(values, COUNT * sizeof(int), 0);
  bool passed = pinned && maps_well(values);
  int (*unlock)(int, void *) = dlsym(RTLD_DEFAULT, "__tgt_rtl_data_unlock");
  if (unlock)
    passed &= !unlock(0, values);
  else
    llvm_omp_target_unlock_mem(values, 0);
  passed &= maps_well(values);
  free(values);
  return passed;
}

static bool empty_sections(int length) {
  int values[1] = {5}, on_host = 1;
#pragma omp target map(values[0 : length]) map(from : on_host)
  on_host = omp_is_initial_device();
#pragma omp target update to(values[0 : length])
  return !on_host && values[0] == 5;
}

// One construct with more copies than a stream holds at once.
typedef struct {
  int *value;
} Box;
#pragma omp declare mapper(Box box) map(box, box.value[0 : 1])

static bool many_maps(void) {
  enum { BOXES = 600 };
  Box boxes[BOXES];
  int values[BOXES][2];
  for (int i = 0; i < BOXES; ++i)
    *(boxes[i].value = values[i]) = i;
#pragma omp target teams distribute parallel for map(boxes[0 : BOXES])
  for (int i = 0; i < BOXES; ++i)
    *boxes[i].value += !omp_is_initial_device();
  for (int i = 0; i < BOXES; ++i)
    if (boxes[i].value != values[i] || values[i][0] != i + 1)
      return false;
  return true;
}

static bool dynamic_lds(void) {
  int sum = 0;
#pragma omp target parallel num_threads(128) ompx_dyn_cgroup_mem(128 * sizeof(int))                \
    reduction(+ : sum)
  {
    int *slots = llvm_omp_target_dynamic_shared_alloc();
    slots[omp_get_thread_num()] = omp_get_thread_num();
#pragma omp barrier
    sum += slots[127 - omp_get_thread_num()];
  }
  return sum == 127 * 64;
}

int main(int argc, char **argv) {
  const size_t sizes[] = {1, 4096, 4097, 1 << 20, (1 << 20) + 1, 70 << 20};
  bool passed = true;
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; ++i)
    passed &= round_trip(sizes[i]);
  report("round trips", passed);

  int *host = llvm_omp_target_alloc_host(COUNT * sizeof(int), 0);
  report("host memory", maps_well(host) && is_used_in_place(host));
  llvm_omp_target_free_host(host, 0);
  int *shared = llvm_omp_target_alloc_shared(COUNT * sizeof(int), 0);
  report("shared memory", is_used_in_place(shared));
  llvm_omp_target_free_shared(shared, 0);

  report("pinned memory", pinned_memory());
  report("empty sections", empty_sections(argc - 1));
  report("many maps", many_maps());
  report("dynamic LDS", dynamic_lds());
}
