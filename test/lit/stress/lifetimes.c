// Libraries, mappings and the process itself come and go while other threads offload.
// REQUIRES: headroom-plugin, headroom-host, gfx90a
// RUN: %clang-generic -DLIBRARY -fPIC -shared %s -o %t.0.so
// RUN: for copy in 1 2 3; do cp %t.0.so %t.$copy.so; done
// RUN: cp %s %t.c && %clang-generic %t.c -o %t -ldl
// DEFINE: %{run} = timeout -s KILL 60 %t
// CHECK: {{^}}0 wrong

// Two threads share each library.
// RUN: %{run} libraries %t.{0,1,2,3,0,1,2,3}.so | FileCheck %s

// Each load takes 16 MiB of the device, and leaves as much mapped.
// RUN: env %if simulated-gpu %{ HEADROOM_INJECT=$HEADROOM_INJECT,memory:256M %} HEADROOM_SUMMARY=1 \
// RUN:   %{run} reload %t.0.so 2>&1 | FileCheck %s --check-prefixes CHECK,SUMMARY
// SUMMARY: {{^ *}}24 {{.*}} use_library

// RUN: %{run} share | FileCheck %s
// RUN: env LIBOMPTARGET_LOCK_MAPPED_HOST_BUFFERS=1 %{run} share | FileCheck %s
// RUN: for microseconds in 0 300 3000 10000 30000; do \
// RUN:   %{run} return $microseconds %t.0.so | FileCheck %s || exit; done
// A child has lost the threads that point at what they allocated, so it cannot be checked for leaks.
// RUN: export ASAN_OPTIONS=detect_leaks=0
// RUN: for round in 1 2 3; do %{run} fork 2> %t.errors | FileCheck %s || exit; done
// RUN: grep -c 'in a process that was forked' %t.errors | grep -x 12

#include <omp.h>

#ifdef LIBRARY
enum { BALLAST = 16 << 20 };
static int loaded_calls;
static char ballast[BALLAST], left_mapped[BALLAST];
#pragma omp declare target(loaded_calls, ballast)

// Counts the calls since the library was loaded.
int use_library(void) {
  int calls = -1;
#pragma omp target map(from : calls)
  if (!omp_is_initial_device()) {
#pragma omp atomic capture
    calls = ++loaded_calls;
    ballast[calls % BALLAST] = 1;
  }
  return calls;
}

// Whether an earlier load's mapping was still there.
int leave_mapped(void) {
  int was_present = omp_target_is_present(left_mapped, 0);
#pragma omp target enter data map(alloc : left_mapped)
  return was_present;
}
#else
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 8 };
static atomic_int wrong;

static int call(void *library, const char *name) { return ((int (*)(void))dlsym(library, name))(); }

static void *one_region(void *unused) {
  int on_host = 1;
#pragma omp target map(tofrom : on_host)
  on_host = omp_is_initial_device();
  wrong += on_host;
  return NULL;
}

static void *many_regions(void *unused) {
  for (int round = 0; round < 200; ++round)
    one_region(NULL);
  return NULL;
}

static void *open_and_close(void *path) {
  for (int round = 0; round < 6; ++round) {
    void *library = dlopen(path, RTLD_NOW);
    wrong += round % 3 && call(library, "use_library") < 1;
    dlclose(library);
    one_region(NULL);
  }
  return NULL;
}

static void reload(const char *path) {
  for (int round = 0; round < 24; ++round) {
    void *library = dlopen(path, RTLD_NOW);
    wrong += call(library, "use_library") != 1 || call(library, "leave_mapped");
    dlclose(library);
  }
}

// Whoever maps the table first copies it, and the others must find that copy complete. No update of
// the counter may be lost between one thread's copy back and the next one's copy.
static long table[600], counter;

static void *share(void *unused) {
  for (int round = 0; round < 150; ++round) {
    long seen = 0, *last = &table[599];
#pragma omp target data map(to : table) if (round % 4 == 0)
#pragma omp target map(to : table[0 : 600]) map(tofrom : counter) map(from : seen)
    {
      seen = omp_is_initial_device() ? 0 : *last;
#pragma omp atomic
      ++counter;
    }
    wrong += seen != 42;
  }
  return NULL;
}

static void *for_ever(void *library) {
  for (;;) {
    one_region(NULL);
    if (library && call(library, "use_library") < 1)
      ++wrong;
    if (wrong)
      _exit(1);
  }
}

// Children that only end, and children that try the device and are refused.
static void fork_children(void (*end)(int)) {
  pid_t children[12];
  for (int i = 0; i < 12; ++i, usleep(300)) {
    children[i] = fork();
    if (!children[i]) {
      if (i % 2)
        one_region(NULL);
      end(omp_get_num_devices() ? 0 : 2);
    }
  }
  for (int i = 0, status = 0; i < 12; ++i)
    wrong += waitpid(children[i], &status, 0) < 0 || status != (i % 2) << 8;
}

int main(int argc, char **argv) {
  pthread_t threads[THREADS];
  int count = 0;
  if (!strcmp(argv[1], "libraries"))
    for (; count < argc - 2; ++count)
      pthread_create(&threads[count], NULL, open_and_close, argv[2 + count]);
  if (!strcmp(argv[1], "reload"))
    reload(argv[2]);
  table[599] = 42;
  if (!strcmp(argv[1], "share"))
    for (; count < THREADS; ++count)
      pthread_create(&threads[count], NULL, share, NULL);
  if (!strcmp(argv[1], "return")) {
    void *library = dlopen(argv[3], RTLD_NOW);
    for (int i = 0; i < 4; ++i)
      pthread_create(&threads[i], NULL, for_ever, i % 2 ? library : NULL);
    usleep(strtol(argv[2], NULL, 10));
  }
  if (!strcmp(argv[1], "fork")) {
    // The first region registers exit handlers, and a fork meanwhile leaves exit() glibc's lock.
    pthread_create(&threads[0], NULL, one_region, NULL);
    fork_children(_exit);
    pthread_join(threads[0], NULL);
    pthread_create(&threads[count++], NULL, many_regions, NULL);
    fork_children(exit);
  }

  for (int i = 0; i < count; ++i)
    pthread_join(threads[i], NULL);
  if (!strcmp(argv[1], "share"))
    wrong += counter != THREADS * 150L || omp_target_is_present(table, 0);
  printf("%d wrong\n", wrong);
}
#endif
