// Counts with one ballot and one atomic a wave: the kind of code that goes wrong when it assumes
// 64 lanes.
#include "count_positive.h"

Count count_positive(const float *values, int length) {
  Count count = {0, 0};
#pragma omp target teams distribute parallel for map(to : values[0 : length]) map(tofrom : count)
  for (int i = 0; i < length; ++i) {
#ifdef __AMDGCN__
    unsigned long votes = __builtin_amdgcn_ballot_w64(values[i] > 0);
    if (i == __builtin_amdgcn_readfirstlane(i)) {
#pragma omp atomic
      count.positive += __builtin_popcountl(votes);
    }
    if (i == 0)
      count.wave_size = __builtin_amdgcn_wavefrontsize();
#endif
  }
  return count;
}
