// The guarded copies of one kernel on one device: one for each size of stack that it has been
// given.
#pragma once

#include "launch/launch.h"
#include "launch/loaded_code.h"

#include <list>
#include <map>

namespace headroom {

/// Any thread may call.
class Guard {
public:
  /// Object is the address of the kernel's own descriptor. Plan must outlive this.
  Guard(const LaunchSite &Site, const GuardPlan &Plan, uint64_t Object)
      : Site(Site), Plan(Plan), ImageBase(Object - Plan.Kernel.DescriptorAddress) {}
  ~Guard();

  /// For launches whose packets give SegmentBytes. Null, after a warning, if there can be none.
  /// WantsPeak has a runtime with diagnostics learn the peak of each launch.
  llvm::Expected<const LoadedGuard *> copyFor(const KernelFacts &Code, uint32_t SegmentBytes,
                                              bool WantsPeak);

  /// Over all launches so far, under HEADROOM_SUMMARY. It asks the device.
  std::optional<uint32_t> readPeak();

private:
  GuardRequest requestFor(uint32_t SegmentBytes, bool WantsPeak) const;
  /// Zeroed, in the reach of the GPU, and freed with this.
  llvm::Expected<void *> allocate(hsa_amd_memory_pool_t Pool, size_t Bytes);
  llvm::Error addAddresses(GuardRequest &Request);
  llvm::Expected<uint64_t> load(const GuardedCopy &Copy);

  const LaunchSite Site;
  const GuardPlan &Plan;
  const uint64_t ImageBase;

  /// Held while a copy is loaded.
  std::mutex Mutex;
  /// By the limit, and by the size beyond which they measure.
  std::map<std::pair<uint32_t, std::optional<uint32_t>>, LoadedGuard> Copies;
  std::list<LoadedCode> OnDevice;
  std::vector<void *> Blocks;
  bool HasFailed = false;
  void *PeakWord = nullptr;
};

} // namespace headroom
