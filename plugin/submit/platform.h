// What all of the plugin's devices share: the runtime, the settings, the host's memory and the
// trace.
#pragma once

#include "launch/summary.h"
#include "launch/trace.h"
#include "plugin/memory/host_memory.h"
#include "plugin/rules/settings.h"

namespace headroom::plugin {

/// Any thread may use any member.
struct Platform {
  static llvm::Expected<std::unique_ptr<Platform>>
  create(const hsa::Api &Hsa, const Settings &Chosen, hsa::Agents Agents);

  /// In HSA's ticks.
  uint64_t now() const;
  /// From a timestamp until now.
  Trace::Span timeSince(uint64_t Ticks) const;
  uint64_t nanosecondsNow() const;
  /// Of kernels and copies. Call before any queue is created.
  llvm::Error timeAllWork();
  bool timesKernels() const { return TimesAllWork || Totals; }
  /// Where they are timed: when the work that completed Signal began and ended.
  llvm::Expected<Trace::Span> kernelTime(const hsa::Gpu &Gpu, hsa_signal_t Signal) const;
  llvm::Expected<Trace::Span> copyTime(hsa_signal_t Signal) const;

  const hsa::Api &Hsa;
  const Settings &Chosen;
  const hsa::Agents Agents;
  HostMemory Host{Hsa, Agents, Chosen.LargestCachedBlock};
  /// Null without HEADROOM_TRACE.
  std::unique_ptr<Trace> Timeline{};
  /// Null without HEADROOM_SUMMARY.
  std::unique_ptr<Summary> Totals{};
  /// The rate of HSA's timestamps and timeouts.
  uint64_t TicksPerSecond = 0;
  bool TimesAllWork = false;
};

} // namespace headroom::plugin
