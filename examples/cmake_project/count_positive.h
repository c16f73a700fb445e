#pragma once

typedef struct {
  int positive;
  int wave_size; // 0 if the count was not made on a GPU.
} Count;

Count count_positive(const float *values, int length);
