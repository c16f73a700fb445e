// Hundreds of unaligned updates of 1 to 13 bytes around a tiny kernel, plus an upload from read-only memory.
// Each copy must move exactly its bytes, in order; the loop also shows per-launch and per-copy cost.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: {{^}}ok

#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { N = 211, ROUNDS = 600 };
static const unsigned char deltas[7] = {3, 5, 7, 11, 13, 17, 19};

int main(void) {
  unsigned char buf[N], model[N];
  const unsigned char *delta = deltas;
  int misplaced = 0, bad_round = -1;
  for (int i = 0; i < N; i++)
    buf[i] = model[i] = (unsigned char)i;
#pragma omp target data map(tofrom : buf, misplaced) map(to : delta[0 : 7])
  for (int r = 0; r < ROUNDS; r++) {
    int len = 1 + r % 13, at = r * 29 % (N - 13);
    for (int k = at; k < at + len; k++) {
      buf[k] ^= (unsigned char)r;
      model[k] = (unsigned char)((model[k] ^ r) + deltas[k % 7]);
    }
#pragma omp target update to(buf[at : len])
#pragma omp target map(alloc : buf, misplaced)
    {
      for (int k = at; k < at + len; k++)
        buf[k] += delta[k % 7];
      misplaced |= omp_is_initial_device();
    }
#pragma omp target update from(buf[at : len])
    if (bad_round < 0 && memcmp(buf, model, N) != 0)
      bad_round = r;
  }
  if (misplaced)
    return puts("wrong: ran on the host"), 1;
  if (bad_round >= 0)
    return printf("wrong: bytes differ after round %d\n", bad_round), 1;
  if (memcmp(buf, model, N) != 0)
    return puts("wrong: the final device copy differs"), 1;
  puts("ok");
  return 0;
}
