// A kernel that keeps a 20 KiB private array alive while it makes a shallow recursive call.
// The recursion needs room on top of the fixed frame; the larger of the two sizes is not enough.

// REQUIRES: headroom-plugin
// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^}}ok

#include <omp.h>
#include <stdio.h>

enum { N = 192, WORDS = 5120, EDGE = 64, DEPTH = 8 };

#pragma omp declare target
__attribute__((noinline)) static unsigned nest(unsigned seed, int left) {
  volatile unsigned keep[4];
  for (int k = 0; k < 4; k++)
    keep[k] = seed + 11u * k;
  unsigned below = left ? nest(seed + 97u, left - 1) : 1u;
  return (below * 13u) ^ keep[below & 3u];
}
#pragma omp end declare target

static volatile int depth = DEPTH;

int main(void) {
  unsigned got[N];
  int misplaced[N], d = depth;
#pragma omp target teams distribute parallel for thread_limit(N) map(from : got, misplaced)
  for (int i = 0; i < N; i++) {
    volatile unsigned table[WORDS];
    for (int k = 0; k < EDGE; k++) {
      table[k] = i * 1000u + k;
      table[WORDS - 1 - k] = i * 3u + 7u * k;
    }
    unsigned h = nest(i, d);
    for (int k = 0; k < EDGE; k++)
      h = h * 33u + table[(k + i) % EDGE] + table[WORDS - 1 - k];
    got[i] = h;
    misplaced[i] = omp_is_initial_device();
  }
  for (int i = 0; i < N; i++) {
    unsigned want = 1u;
    for (int level = d; level >= 0; level--)
      want = (want * 13u) ^ (i + 97u * level + 11u * (want & 3u));
    for (int k = 0; k < EDGE; k++)
      want = want * 33u + i * 1000u + (k + i) % EDGE + i * 3u + 7u * k;
    if (misplaced[i])
      return puts("wrong: ran on the host"), 1;
    if (got[i] != want)
      return printf("wrong: item %d is %u, expected %u\n", i, got[i], want), 1;
  }
  puts("ok");
  return 0;
}
