// Knows what one kernel's stack needs, and gives each launch the guard if it needs one.
#pragma once

#include "launch/guard.h"

namespace headroom {

/// Any thread may call.
class StackKeeper {
public:
  /// Reads the kernel's code, and completes Facts. Object is the address of its descriptor.
  StackKeeper(const LaunchSite &Site, const ExaminedImage &Home, KernelFacts &Facts,
              uint64_t Object);

  /// Among other images on its device, a pointer may lead into code that the proof has not seen.
  StackNeed need(bool HasOtherImages) const;

  /// Says once what is amiss with its guard or its setting.
  void warnAtFirstLaunch();
  /// Sets the guard of a launch that has its stack. WantsPeak is as for Guard::copyFor().
  llvm::Error guard(Launch &Planned, bool WantsPeak);

private:
  const KernelFacts &Facts;
  const bool WantsGuard;
  /// Under code object v4 the fixed size already has 16 KiB of room in it.
  const bool HasRoomInFixedSize;
  const KernelStack Found;
  StackNeed Need;
  std::optional<Guard> Copies;
  std::atomic_flag HasBeenLaunched;
};

} // namespace headroom
