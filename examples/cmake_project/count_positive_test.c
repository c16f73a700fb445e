// usage: count_positive_test WAVE_SIZE
#include "count_positive.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  enum { LENGTH = 1000, EVERY_THIRD = 334 };
  float values[LENGTH];
  for (int i = 0; i < LENGTH; ++i)
    values[i] = i % 3 ? -1 : 1;

  Count count = count_positive(values, LENGTH);
  printf("%d positive, counted in waves of %d\n", count.positive, count.wave_size);
  return argc != 2 || count.positive != EVERY_THIRD || count.wave_size != atoi(argv[1]);
}
