// What the compute workloads share. Each is built both for a GPU and, unchanged, for the host.
#pragma once

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static inline double *newArray(long count) { return calloc(count, sizeof(double)); }

static inline int isClose(double got, double want) { return fabs(got - want) <= 1e-9 * fabs(want); }

/// Starts the threads or loads the image, outside the timed part. With a GPU, insists on using it.
static inline void warmUp(void) {
  int onHost = 1;
#pragma omp target parallel map(from : onHost)
  if (omp_get_thread_num() == 0)
    onHost = omp_is_initial_device();
  if (onHost && omp_get_num_devices() > 0) {
    puts("wrong: ran on the host");
    exit(1);
  }
}

static inline int finish(int correct, double seconds) {
  if (correct)
    printf("seconds=%.6f\n", seconds);
  else
    puts("wrong result");
  return !correct;
}
