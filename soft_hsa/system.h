// All that exists between the first hsa_init and the last hsa_shut_down.
#pragma once

#include "soft_hsa/checks.h"
#include "soft_hsa/executable.h"
#include "soft_hsa/failures.h"
#include "soft_hsa/gpu_state.h"
#include "soft_hsa/profiles.h"
#include "soft_hsa/registry.h"
#include "soft_hsa/settings.h"

namespace headroom::soft_hsa {

class InterceptedQueue;
class Queue;

/// Any thread may call. Queues and copies share it, so it lasts until their jobs have ended.
class System : public std::enable_shared_from_this<System> {
public:
  /// The first to acquire it calls AfterStart, and the last to release it BeforeEnd.
  static hsa_status_t acquire(void (*AfterStart)());
  static hsa_status_t release(void (*BeforeEnd)());
  /// Null outside hsa_init and hsa_shut_down.
  static System *current();

  explicit System(Settings Wanted);

  /// Returns false if there is no such queue.
  bool closeQueue(uint64_t Handle);

  /// The CPU, then the GPUs. They are chosen at the first call, from the images loaded by then.
  const std::deque<Agent> &agents();
  const Agent &cpu() { return agents().front(); }
  /// Null for a handle that is none of ours.
  const Agent *findAgent(uint64_t Handle);
  const Pool *findPool(hsa_amd_memory_pool_t Handle);
  GpuState &stateOf(const Agent &Gpu) { return Gpus[Gpu.Index]; }

  const Settings Wanted;

private:
  // Declared before Memory, and so destroyed after it.
  std::once_flag AgentsChosen;
  std::deque<Agent> Agents;
  std::deque<GpuState> Gpus;

public:
  MemoryMap Memory;
  /// Under `headroom check` and `headroom profile`.
  std::optional<Checks> Checking;
  std::optional<Profiles> Profiling;
  Failures Reports;
  CopyRing HostCopies;
  /// Both by the handle that the client has.
  Registry<Queue> Queues;
  Registry<InterceptedQueue> InterceptedQueues;
  Registry<Executable> Executables;
  /// The kernels of frozen executables, by the address that a packet names.
  Registry<const LoadedSymbol> Kernels;
  /// A reader points to the client's bytes; a deserialized code object has a copy.
  Registry<llvm::MemoryBuffer> CodeObjects;
  std::atomic<uint64_t> Dispatches = 0;
  std::atomic<bool> HasLaunched = false;
  std::atomic<bool> ProfileCopies = false;
};

} // namespace headroom::soft_hsa
