// The one place where a launch's numbers become a packet and implicit arguments, so that the two
// cannot disagree.
#pragma once

#include "plugin/rules/grid.h"

#include <hsa/hsa.h>

namespace headroom::plugin {

struct DispatchSizes {
  /// In work-items, both.
  uint64_t Grid = 0;
  uint32_t Workgroup = 0;
  uint32_t FixedLds = 0;
  uint64_t DynamicLds = 0;
  /// Bytes a work-item.
  uint32_t Stack = 0;
};

struct Dispatch {
  /// All but the header, the kernel, its arguments and the signal.
  hsa_kernel_dispatch_packet_t Packet{};
  omp::ImplicitArguments Implicit{};
};

/// Refuses what the device would refuse or run wrongly. The error does not name the kernel.
llvm::Expected<Dispatch> buildDispatch(const DispatchSizes &Sizes, const DeviceLimits &Device);

} // namespace headroom::plugin
