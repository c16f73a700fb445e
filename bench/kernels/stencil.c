// Jacobi sweeps of a five-point stencil in two dimensions.
#include "workload.h"

enum { SIDE = 2048, N = SIDE * SIDE, ROUNDS = 20 };

static void sweep(double *to, const double *from) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int y = 1; y < SIDE - 1; ++y)
    for (int x = 1; x < SIDE - 1; ++x) {
      int i = y * SIDE + x;
      to[i] = 0.25 * (from[i - 1] + from[i + 1] + from[i - SIDE] + from[i + SIDE]);
    }
}

int main(void) {
  double *a = newArray(N), *b = newArray(N), seconds;
  for (int y = 0; y < SIDE; ++y)
    for (int x = 0; x < SIDE; ++x)
      a[y * SIDE + x] = b[y * SIDE + x] = x * x + y * y;
  warmUp();
#pragma omp target data map(tofrom : a[0 : N]) map(to : b[0 : N])
  {
    double start = omp_get_wtime();
    for (int round = 0; round < ROUNDS; round += 2) {
      sweep(b, a);
      sweep(a, b);
    }
    seconds = omp_get_wtime() - start;
  }
  // Each sweep raises this paraboloid by one, wherever the fixed edge has not yet been felt.
  int correct = 1;
  for (int y = ROUNDS; y < SIDE - ROUNDS; ++y)
    for (int x = ROUNDS; x < SIDE - ROUNDS; ++x)
      correct &= a[y * SIDE + x] == x * x + y * y + ROUNDS;
  return finish(correct, seconds);
}
