// A dot product, by a reduction across teams.
#include "workload.h"

enum { N = 1 << 23, ROUNDS = 20 };

int main(void) {
  double *a = newArray(N), *b = newArray(N), want = 0, seconds;
  for (int i = 0; i < N; ++i) {
    a[i] = i % 1000;
    b[i] = i % 7;
    want += a[i] * b[i];
  }
  warmUp();
  int correct = 1;
#pragma omp target data map(to : a[0 : N], b[0 : N])
  {
    double start = omp_get_wtime();
    for (int round = 0; round < ROUNDS; ++round) {
      double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
      for (int i = 0; i < N; ++i)
        sum += a[i] * b[i];
      correct &= sum == want;
    }
    seconds = omp_get_wtime() - start;
  }
  return finish(correct, seconds);
}
