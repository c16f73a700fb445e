// The size of a launch.
#pragma once

#include <cstdint>

namespace headroom {

struct Grid {
  uint32_t Teams = 1;
  uint32_t Threads = 1;

  uint64_t workItems() const { return static_cast<uint64_t>(Teams) * Threads; }
  bool operator==(const Grid &) const = default;
};

} // namespace headroom
