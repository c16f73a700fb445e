#include "plugin/reduction_space.h"

#include "plugin/device.h"
#include "plugin/report.h"
#include "plugin/transfer.h"

namespace headroom::plugin {

/// The buffer shares the environment's block, aligned for whatever is reduced.
static constexpr uint64_t BufferOffset = 256;
static constexpr uint64_t LargestIdleBuffer = 1 << 20;

void *ReductionSpace::prepare(Stream &On, uint64_t Bytes) {
  if (Bytes <= BufferBytes)
    return Environment;
  if (Environment) {
    On.finish();
    On.device().release(Environment);
  }
  Environment = orFail(On.device().allocate(BufferOffset + Bytes, "a reduction across teams"));
  BufferBytes = Bytes;
  // This is small enough to be staged, and so is read at once.
  omp::LaunchEnvironment Fresh{.ReductionBuffer = static_cast<char *>(Environment) + BufferOffset};
  upload(On, Environment, &Fresh, sizeof Fresh);
  return Environment;
}

void ReductionSpace::trim(Device &Owner) {
  if (BufferBytes <= LargestIdleBuffer)
    return;
  Owner.release(Environment);
  *this = {};
}

} // namespace headroom::plugin
