// The launch environment and buffer through which the teams of a kernel combine a reduction.
#pragma once

#include <cstdint>

namespace headroom::plugin {

class Device;
class Stream;

/// A stream runs one kernel at a time, and DeviceRTL leaves the counters at 0 as it found them. So
/// one space serves a stream's every launch, with no copy to set it up again.
class ReductionSpace {
public:
  /// The device address of an environment with a buffer of at least Bytes. On is the owning stream.
  void *prepare(Stream &On, uint64_t Bytes);

  /// Frees a space that is too large to keep idle. The owning stream has finished.
  void trim(Device &Owner);

private:
  void *Environment = nullptr;
  uint64_t BufferBytes = 0;
};

} // namespace headroom::plugin
