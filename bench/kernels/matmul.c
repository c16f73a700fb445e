// The textbook matrix product, one element a thread. The side is no power of two, as that would
// only measure the host's cache conflicts.
#include "workload.h"

enum { SIDE = 600, N = SIDE * SIDE };

static double element(const double *a, const double *b, int row, int column) {
  double sum = 0;
  for (int k = 0; k < SIDE; ++k)
    sum += a[row * SIDE + k] * b[k * SIDE + column];
  return sum;
}

int main(void) {
  double *a = newArray(N), *b = newArray(N), *c = newArray(N), seconds;
  for (int i = 0; i < N; ++i) {
    a[i] = i % 13;
    b[i] = i % 7;
  }
  warmUp();
#pragma omp target data map(to : a[0 : N], b[0 : N]) map(tofrom : c[0 : N])
  {
    double start = omp_get_wtime();
#pragma omp target teams distribute parallel for collapse(2)
    for (int row = 0; row < SIDE; ++row)
      for (int column = 0; column < SIDE; ++column)
        c[row * SIDE + column] = element(a, b, row, column);
    seconds = omp_get_wtime() - start;
  }
  int correct = 1;
  for (int i = 0; i < N; i += 17)
    correct &= c[i] == element(a, b, i / SIDE, i % SIDE);
  return finish(correct, seconds);
}
