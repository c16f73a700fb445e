// Counts with one ballot and one atomic a wave: the kind of code that goes wrong when it assumes
// 64 lanes.
#include "count_positive.h"

#pragma omp declare target
// Only a function may differ between host and device: a region must use the same variables on both.
static void count_one(float value, int index, Count *count) {
#ifdef __AMDGCN__
  unsigned long votes = __builtin_amdgcn_ballot_w64(value > 0);
  if (index == __builtin_amdgcn_readfirstlane(index)) {
#pragma omp atomic
    count->positive += __builtin_popcountl(votes);
  }
  if (index == 0)
    count->wave_size = __builtin_amdgcn_wavefrontsize();
#endif
}
#pragma omp end declare target

Count count_positive(const float *values, int length) {
  Count count = {0, 0};
#pragma omp target teams distribute parallel for map(to : values[0 : length]) map(tofrom : count)
  for (int i = 0; i < length; ++i)
    count_one(values[i], i, &count);
  return count;
}
