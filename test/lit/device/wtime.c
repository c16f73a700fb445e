// The device's clock runs, and at the rate that the plugin told DeviceRTL.

// RUN: %libomptarget-compile-run-and-check-generic
// CHECK: on_host=0 tick_is_fine=1 advanced=1 within_host_time=1

#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static double device_time(double *tick, int *on_host) {
  double now;
#pragma omp target map(from : now, tick[0 : 1], on_host[0 : 1])
  {
    now = omp_get_wtime();
    *tick = omp_get_wtick();
    *on_host = omp_is_initial_device();
  }
  return now;
}

int main(void) {
  double tick;
  int on_host;
  device_time(&tick, &on_host);

  // The device's interval holds the sleep and lies within the host's, however slow the machine is.
  double host_start = omp_get_wtime(), start = device_time(&tick, &on_host);
  usleep(50000);
  double elapsed = device_time(&tick, &on_host) - start;
  double host_elapsed = omp_get_wtime() - host_start;
  printf("on_host=%d tick_is_fine=%d advanced=%d within_host_time=%d\n", on_host,
         tick > 0 && tick <= 1e-6, elapsed > 0.049, elapsed < host_elapsed + 0.001);
}
