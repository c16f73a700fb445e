// Which of the host's own addresses exist, so that a wild pointer faults the kernel and not us.
#pragma once

#include "emulator/address_space.h"

#include <mutex>
#include <vector>

namespace headroom::soft_hsa {

/// A copy of /proc/self/maps, read again when an address is not in it. Any thread may call.
class HostMappings {
public:
  emulator::Region find(uint64_t Address);

  /// Call when the program may have unmapped something.
  void forget();

private:
  void read();
  emulator::Region search(uint64_t Address) const;

  std::mutex Mutex;
  std::vector<emulator::Region> Readable;
};

} // namespace headroom::soft_hsa
