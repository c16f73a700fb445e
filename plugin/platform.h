// What all of the plugin's devices share: the runtime, the settings and the host's memory.
#pragma once

#include "dynamic_hsa/agents.h"
#include "plugin/allocator.h"
#include "plugin/output/ring.h"
#include "plugin/pinned_memory.h"
#include "plugin/rules/settings.h"
#include "plugin/trace.h"

namespace headroom::plugin {

/// Any thread may use any member.
struct Platform {
  Platform(const hsa::Api &Runtime, const Settings &Given, hsa::Agents Found, Trace *TraceOrNull);

  /// For the plugin's own small needs, without which it cannot go on.
  static void *allocateOrFail(Allocator &From, uint64_t Size);

  /// The memory through which all kernels print, allocated when an image first needs it.
  void *outputBuffer();
  /// Prints what kernels have finished writing.
  void drainOutput() {
    if (OutputRing *Ring = Output.load(std::memory_order_acquire))
      Ring->drain();
  }

  /// While tracing: when the work that completed Signal began and ended.
  Trace::Span kernelTime(const hsa::Gpu &Gpu, hsa_signal_t Signal) const;
  Trace::Span copyTime(hsa_signal_t Signal) const;
  /// From a timestamp until now.
  Trace::Span timeSince(uint64_t Ticks) const;

  const hsa::Api &Hsa;
  const Settings &Chosen;
  const hsa::Agents Agents;
  /// Null without HEADROOM_TRACE.
  Trace *const Timeline;
  /// The rate of HSA's timestamps and timeouts.
  uint64_t TicksPerSecond = 0;

  /// Every GPU can reach these three. The first serves the program's host and shared allocations.
  Allocator HostMemory;
  Allocator StagingMemory;
  Allocator KernargMemory;
  PinnedMemory Pinned;

private:
  std::once_flag OutputCreated;
  void *OutputMemory = nullptr;
  std::atomic<OutputRing *> Output = nullptr;
};

} // namespace headroom::plugin
