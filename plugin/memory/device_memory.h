// One GPU's own memory.
#pragma once

#include "dynamic_hsa/agents.h"
#include "launch/launch.h"
#include "plugin/memory/allocator.h"

namespace headroom::plugin {

/// Any thread may call. All arguments must outlive it.
class DeviceMemory {
public:
  DeviceMemory(const hsa::Api &Hsa, const hsa::Agents &All, const hsa::Gpu &Gpu,
               const DeviceName &Name, uint64_t LargestCachedBlock);

  /// Coarse-grained memory. The error gives the size wanted, Purpose, and what was in the way.
  llvm::Expected<void *> allocate(uint64_t Size, const llvm::Twine &Purpose);
  /// Returns false unless Address is the start of a live block.
  bool release(void *Address) { return Blocks.release(Address); }
  /// Gives the runtime back what is kept for reuse.
  void trim() { Blocks.trim(); }

  /// Whether Peer can reach this range.
  bool sharesWith(const hsa::Gpu &Peer, const void *Address, uint64_t Size);

  /// What the plugin has allocated, and what anyone still could.
  uint64_t heldBytes() const { return Blocks.heldBytes(); }
  uint64_t freeBytes() const;

private:
  const hsa::Api &Hsa;
  const hsa::Gpu &Gpu;
  const DeviceName &Name;
  /// The other GPUs that may be able to reach this one's memory. The driver can still refuse them.
  const std::vector<hsa_agent_t> Peers;
  Allocator Blocks;
};

} // namespace headroom::plugin
