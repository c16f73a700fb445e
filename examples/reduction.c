// Finds pi as the area under 4 / (1 + x^2). The number of steps is a prime, so no team size divides
// it; the grid is whole teams all the same.
#include <math.h>
#include <omp.h>
#include <stdio.h>

enum { STEPS = 1000003 };

int main(void) {
  double area = 0;
  int on_host = 0;
#pragma omp target teams distribute parallel for reduction(+ : area, on_host)
  for (int step = 0; step < STEPS; ++step) {
    double x = (step + 0.5) / STEPS;
    area += 4 / (1 + x * x) / STEPS;
    on_host += omp_is_initial_device();
  }

  int correct = fabs(area - M_PI) < 1e-10 && !on_host;
  printf("%d steps on the %s: pi = %.10f, %s\n", STEPS, on_host ? "host" : "device", area,
         correct ? "correct" : "WRONG");
  return !correct;
}
