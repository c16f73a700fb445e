// STREAM's triad, on arrays far larger than the caches.
#include "workload.h"

enum { N = 1 << 23, ROUNDS = 20 };

int main(void) {
  double *a = newArray(N), *b = newArray(N), *c = newArray(N), seconds;
  for (int i = 0; i < N; ++i) {
    a[i] = -1;
    b[i] = i;
    c[i] = i % 7;
  }
  warmUp();
#pragma omp target data map(tofrom : a[0 : N]) map(to : b[0 : N], c[0 : N])
  {
    double start = omp_get_wtime();
    for (int round = 1; round <= ROUNDS; ++round) {
      double scale = round;
#pragma omp target teams distribute parallel for
      for (int i = 0; i < N; ++i)
        a[i] = b[i] + scale * c[i];
    }
    seconds = omp_get_wtime() - start;
  }
  int correct = 1;
  for (int i = 0; i < N; ++i)
    correct &= a[i] == b[i] + ROUNDS * c[i];
  return finish(correct, seconds);
}
