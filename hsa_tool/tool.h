// What the tool knows of the runtime, the GPUs and the user's wishes.
#pragma once

#include "launch/site.h"
#include "launch/summary.h"
#include "launch/trace.h"

#include <atomic>
#include <deque>

namespace headroom::hsa_tool {

struct Device {
  LaunchSite Site;
  DeviceName Name;
  /// How many of its queues have launched a kernel with a default stack. They share its scratch.
  std::atomic<unsigned> DeepQueues = 0;
};

/// Made for the first queue of another client, so that a program on Headroom's plugin pays nothing.
/// Any thread may use any member.
struct Tool {
  /// Hsa must outlive the result.
  static llvm::Expected<std::unique_ptr<Tool>> create(const hsa::Api &Hsa, bool IsSoftware);

  /// Null if it is no GPU.
  Device *findDevice(hsa_agent_t Agent);
  bool timesKernels() const { return Timeline || Totals; }

  /// Notes the patterns of HEADROOM_KERNEL_STACK that it matches.
  void noteKernel(llvm::StringRef Name);
  void warnAboutUnusedPatterns();

  const hsa::Api &Hsa;
  LaunchSettings Chosen{};
  hsa::Agents Agents{};
  std::deque<Device> Devices{};
  /// Null without HEADROOM_TRACE.
  std::unique_ptr<Trace> Timeline{};
  /// Null without HEADROOM_SUMMARY.
  std::unique_ptr<Summary> Totals{};
  uint64_t TicksPerSecond = 0;

  std::mutex PatternMutex{};
  std::vector<const StackSetting *> UnusedPatterns{};
};

} // namespace headroom::hsa_tool
