// Copies and fills, checked against what the copying agent can reach.
#pragma once

#include "soft_hsa/signal.h"
#include "soft_hsa/system.h"

namespace headroom::soft_hsa {

struct Copy {
  /// The GPU whose engine copies, or the CPU, which reaches everything.
  const Agent &Engine;
  uint64_t Destination;
  uint64_t Source;
  uint64_t Size;
};

/// Copies on the calling thread. Returns the first address out of reach, having told the user.
std::optional<uint64_t> copyNow(MemoryMap &Memory, const Copy &Job);

/// The rows of a copy: Size bytes each, in layers.
struct Rows {
  struct Side {
    uint64_t Address;
    uint64_t RowPitch = 0;
    uint64_t LayerPitch = 0;
  };
  Side Destination;
  Side Source;
  uint64_t Size;
  uint32_t Height = 1;
  uint32_t Depth = 1;
};

/// Copies in the ring that ROCr would choose, once every dependency is zero, and then decrements
/// Completion. An address out of reach is a memory fault, as it is for a DMA engine, and Completion
/// stays as it is.
void copyLater(System &Runtime, const Agent &To, const Agent &From, const Rows &Block,
               SignalList Dependencies, Signal &Completion);

/// Writes Count words. Returns false unless they all lie in one allocation.
bool fillNow(System &Runtime, uint64_t Address, uint32_t Word, uint64_t Count);

} // namespace headroom::soft_hsa
