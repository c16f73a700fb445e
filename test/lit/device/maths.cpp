// <cmath> and <complex> link against the ROCm maths library that the flags name, and run.

// RUN: %libomptarget-compilexx-run-and-check-generic
// CHECK: on_host=0
// CHECK-NEXT: 0.479425538604 1.648721270700 0.812252396356 0.520499877813 1.772453850906
// CHECK-NEXT: 0.87758 -0.69315 0.24498
// CHECK-NEXT: 0.890808 1.387351

#include <cmath>
#include <complex>
#include <cstdio>
#include <omp.h>

int main(int argc, char **) {
  double x = 0.5 * argc, wide[7];
  float y = x, narrow[3];
  int on_host = 1;
#pragma omp target map(from : wide, narrow, on_host)
  {
    on_host = omp_is_initial_device();
    wide[0] = std::sin(x);
    wide[1] = std::exp(x);
    wide[2] = std::pow(x, 0.3);
    wide[3] = std::erf(x);
    wide[4] = std::tgamma(x);
    std::complex<double> z = std::exp(std::complex<double>(x, 2 * x));
    wide[5] = z.real();
    wide[6] = z.imag();
    narrow[0] = std::cos(y);
    narrow[1] = std::log(y);
    narrow[2] = std::atan2(y, 2.0f);
  }
  std::printf("on_host=%d\n", on_host);
  std::printf("%.12f %.12f %.12f %.12f %.12f\n", wide[0], wide[1], wide[2], wide[3], wide[4]);
  std::printf("%.5f %.5f %.5f\n%.6f %.6f\n", narrow[0], narrow[1], narrow[2], wide[5], wide[6]);
}
