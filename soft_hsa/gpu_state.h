// What one GPU has besides its agent, which never changes.
#pragma once

#include "emulator/machine/global_sync.h"
#include "soft_hsa/copy_ring.h"
#include "soft_hsa/scratch_pool.h"

namespace headroom::soft_hsa {

/// The memory map as one GPU's kernels see it.
class GpuView final : public emulator::AddressSpace {
public:
  GpuView(const MemoryMap &Memory, const Agent &Gpu) : Memory(Memory), Gpu(Gpu) {}
  Region find(uint64_t Address) const override {
    Region Found = Memory.find(Gpu, Address);
    return Found.Rights == Region::Access::None && Found.Begin == Found.End
               ? Signal::findForKernel(Address)
               : Found;
  }
  using AddressSpace::invalidateCachedRegions;

private:
  const MemoryMap &Memory;
  const Agent &Gpu;
};

struct GpuState {
  GpuState(MemoryMap &Memory, const Agent &Gpu) : View(Memory, Gpu), Scratch(Memory, Gpu) {}

  GpuView View;
  ScratchPool Scratch;
  emulator::GlobalSync Sync;
  CopyRing FromHost;
  /// To the host and to peers, and small copies within the GPU.
  CopyRing Outward;
  /// Large copies within the GPU, which ROCr makes with a kernel.
  CopyRing Within;
};

} // namespace headroom::soft_hsa
