// Collatz sequences: neighbouring lanes take different branches, and loop for different lengths.
#include "workload.h"

enum { N = 1 << 19 };

static int stepsToOne(unsigned long value) {
  int steps = 0;
  for (; value != 1; ++steps)
    value = value % 2 == 0 ? value / 2 : 3 * value + 1;
  return steps;
}

int main(void) {
  int *steps = calloc(N, sizeof(int));
  warmUp();
  double start = omp_get_wtime();
#pragma omp target teams distribute parallel for map(from : steps[0 : N])
  for (int i = 0; i < N; ++i)
    steps[i] = stepsToOne(i + 1);
  double seconds = omp_get_wtime() - start;
  int correct = 1;
  for (int i = 0; i < N; i += 17)
    correct &= steps[i] == stepsToOne(i + 1);
  return finish(correct, seconds);
}
