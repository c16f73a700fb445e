// Fibonacci numbers by double recursion: calls, returns and the stack.
#include "workload.h"

enum { N = 8192, DEPTH = 15 };

__attribute__((noinline)) static int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void) {
  int *values = calloc(N, sizeof(int));
  warmUp();
  double start = omp_get_wtime();
#pragma omp target teams distribute parallel for map(from : values[0 : N])
  for (int i = 0; i < N; ++i)
    values[i] = fibonacci(DEPTH + i % 4);
  double seconds = omp_get_wtime() - start;
  const int want[] = {610, 987, 1597, 2584};
  int correct = 1;
  for (int i = 0; i < N; ++i)
    correct &= values[i] == want[i % 4];
  return finish(correct, seconds);
}
