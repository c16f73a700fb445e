// HEADROOM_STACK sizes the region that it stands in, in C and in C++.

// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=warning --check-prefixes
// DEFINE: %{run} = env HEADROOM_STACK_GUARD=off LIBOMPTARGET_INFO=16
// RUN: %clang-generic -Wall -Wextra -Wpedantic -Werror -x c %s -o %t && %{run} %t %{check} BOTH,OK
// RUN: for level in 0 2; do %libomptarget-compilexx-generic -O$level -Wall -Wextra -Wpedantic -Werror && \
// RUN:   %{run} %t %{check} BOTH,CXX,OK || exit; done

// RUN: %{run} LIBOMPTARGET_STACK_SIZE=8K %t 2>&1 | FileCheck %s --check-prefix SET --implicit-check-not='at line'
// SET-COUNT-6: stack 8192 bytes (from LIBOMPTARGET_STACK_SIZE)

// RUN: %if simulated-gpu && stack-guard %{ reports %t deeper %{check} SHORT %}
// RUN: headroom inspect %t | grep 'declared  *5120 bytes'

// It is harmless under another plugin, on the host and with another compiler.
// RUN: %if clang-19 %{ env LIBOMPTARGET_PLUGIN=upstream %t %{check} OK %}
// RUN: %if gcc %{ gcc -x c -I%headroom-build/include -fopenmp -Wall -Wextra -Wpedantic -Wno-comment -Werror -c %s -o %t.o %}

// RUN: %libomptarget-compilexx-generic -DSTRAY && %t 2>&1 | FileCheck %s --check-prefix STRAY
// RUN: not %clang-generic -x c -DSIZE=0 -c %s -o %t.o 2>&1 | grep must_be_a_positive_constant

#include <headroom.h>
#include <omp.h>
#include <stdio.h>

#ifndef SIZE
#define SIZE (5 * 1024)
#endif

#pragma omp declare target
__attribute__((noinline)) int descend(int depth) {
#ifdef STRAY
  // STRAY: warning: HEADROOM_STACK at line [[#@LINE+1]] of descend(int) is in no target region
  HEADROOM_STACK(100);
#endif
  volatile int step = omp_is_initial_device() ? 0 : 1;
  return depth ? descend(depth - 1) + step : 0;
}
#pragma omp end declare target

int in_turn(int depth) {
  int levels = 0;
#pragma omp target map(levels)
  {
    // BOTH: launching {{.*}} stack 5120 bytes (from HEADROOM_STACK at line [[#@LINE+3]])
    // SHORT: had 5120 bytes a work-item (from HEADROOM_STACK at line [[#@LINE+2]])
    // SHORT: raise HEADROOM_STACK at line [[#@LINE+1]] to [[TO:[0-9]+]], or run with LIBOMPTARGET_STACK_SIZE=[[TO]]
    HEADROOM_STACK(SIZE);
    levels += descend(depth);
  }
  // BOTH: launching {{.*}} (dynamic: the default
#pragma omp target map(levels)
  levels += descend(depth);
#pragma omp target teams distribute parallel for map(levels)
  for (int i = 0; i < 1; ++i) {
    // BOTH: launching {{.*}} stack 6144 bytes (from HEADROOM_STACK at line [[#@LINE+1]])
    HEADROOM_STACK(6144);
    levels += descend(depth);
  }
  return levels == 3 * depth;
}

#ifdef __cplusplus
template <int Bytes> bool sized(int depth) {
  int levels = 0;
#pragma omp target map(levels)
  {
    HEADROOM_STACK(Bytes);
    levels = descend(depth);
  }
  return levels == depth;
}

struct Tree {
  explicit Tree(int depth) {
    auto walk = [depth] {
      int levels = depth;
#pragma omp target map(levels)
      {
        HEADROOM_STACK(9216);
        levels = descend(levels);
      }
      return levels;
    };
    is_right = walk() == depth;
  }
  bool is_right;
};
#endif

int main(int argc, char **argv) {
  (void)argv;
  int is_right = in_turn(argc > 1 ? 1000 : 5);
#ifdef __cplusplus
  // CXX: launching {{.*}} stack 3072 bytes (from HEADROOM_STACK
  // CXX: launching {{.*}} stack 7168 bytes (from HEADROOM_STACK
  // CXX: launching {{.*}} stack 9216 bytes (from HEADROOM_STACK
  is_right = is_right && sized<3072>(5) && sized<7168>(5) && Tree(5).is_right;
#endif
  // OK: ok
  puts(is_right ? "ok" : "wrong");
  return 0;
}
