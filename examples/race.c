// A sum that lacks its reduction clause. It gives a wrong result without a word, on a card too, and
// `headroom check` reports the race.
#include <stdio.h>

int main(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for map(tofrom : sum)
  for (int i = 1; i <= 1000; ++i)
    sum += i;
  printf("sum %d, of 500500\n", sum);
}
