// A wave's registers, and the memories that it reaches.
#pragma once

#include "emulator/machine/progressions.h"
#include "emulator/machine/registers.h"
#include "emulator/machine/scratch.h"
#include "emulator/semantics/signature.h"

#include <bit>
#include <span>

namespace headroom {
struct Processor;
} // namespace headroom

namespace headroom::emulator {

class GlobalMemory;
class GlobalSync;
class MemoryObserver;
struct Outcome;

/// One vector register. A wave of 32 lanes uses the first half.
struct alignas(64) Row : std::array<uint32_t, 64> {};

/// Calls Visit with the number of each lane in Mask, lowest first.
template <typename Visitor> void forEachLane(uint64_t Mask, Visitor Visit) {
  for (; Mask != 0; Mask &= Mask - 1)
    Visit(static_cast<unsigned>(std::countr_zero(Mask)));
}

inline bool hasLane(uint64_t Mask, unsigned Lane) { return (Mask >> Lane & 1) != 0; }

struct WaveState {
  std::array<uint32_t, sreg::Count> Scalars;
  unsigned LaneCount;
  uint64_t EveryLane;
  unsigned VgprCount;
  /// The bits in which Mode differs from the host's, so that float operations can test them at
  /// once.
  uint32_t UnusualMode;
  uint32_t Mode;

  GlobalMemory *Global;
  MemoryObserver *Observer;
  std::span<std::byte> Lds;
  Progressions Short;
  Scratch Stack;
  GlobalSync *Sync;
  void (*OnInterrupt)();

  /// Where faults go, and whose they are.
  Outcome *Report;
  std::array<uint32_t, 3> Workgroup;
  uint32_t FirstWorkItem;

  /// What its hardware registers are worked out from.
  const Processor *Target;
  uint32_t FlatWorkgroup;
  uint32_t WavesInWorkgroup;
  uint32_t Priority;

  /// Last, so that the pages of registers that no kernel uses are never touched.
  std::array<Row, vreg::Count> Vectors;

  uint64_t pair(unsigned Register) const {
    // Volatile keeps the two loads apart. As one, they would stall behind stores of single words.
    const volatile uint32_t *Words = &Scalars[Register];
    return Words[0] | uint64_t{Words[1]} << 32;
  }
  void setPair(unsigned Register, uint64_t Value) {
    Scalars[Register] = static_cast<uint32_t>(Value);
    Scalars[Register + 1] = static_cast<uint32_t>(Value >> 32);
  }

  /// A lane mask is one register under wave32 and a pair under wave64.
  uint64_t mask(unsigned Register) const { return pair(Register) & EveryLane; }
  void setMask(unsigned Register, uint64_t Value) {
    if (LaneCount == 64)
      setPair(Register, Value);
    else
      Scalars[Register] = static_cast<uint32_t>(Value);
  }

  /// Lane 0 if none is active.
  unsigned firstActiveLane() const {
    uint64_t Active = mask(sreg::Exec);
    return Active == 0 ? 0 : std::countr_zero(Active);
  }

  void setMode(uint32_t Value) {
    Mode = Value;
    UnusualMode = (~Value & mode::KeepDenormals) | (Value & mode::Rounding);
  }
};

} // namespace headroom::emulator
