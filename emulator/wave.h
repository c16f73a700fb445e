// The state of one wavefront. Only the thread that runs its workgroup touches it.
#pragma once

#include "emulator/fault.h"
#include "emulator/scratch.h"
#include "emulator/step.h"

#include <bit>
#include <span>

namespace headroom::emulator {

class CodeCache;
class GlobalMemory;
struct Outcome;

/// One vector register. A wave of 32 lanes uses the first half.
struct alignas(64) Row : std::array<uint32_t, 64> {};

/// Calls Visit with the number of each lane in Mask, lowest first.
template <typename Visitor> void forEachLane(uint64_t Mask, Visitor Visit) {
  for (; Mask != 0; Mask &= Mask - 1)
    Visit(static_cast<unsigned>(std::countr_zero(Mask)));
}

inline bool hasLane(uint64_t Mask, unsigned Lane) { return (Mask >> Lane & 1) != 0; }

struct Wave {
  enum class State { Ready, AtBarrier, Ended, Failed };

  std::array<uint32_t, sreg::Count> Scalars;
  unsigned LaneCount;
  uint64_t EveryLane;
  unsigned VgprCount;
  /// The mode::Keep bits that are clear, so that float operations can test them at once.
  uint32_t Flushing;
  uint32_t Mode;

  State Status;
  /// Where a wave that is Ready or AtBarrier goes on.
  const Step *Resume;
  /// Set by whatever a wave would do to wait for another: atomics, coherent loads and sleeping.
  bool Polled;
  /// Machine instructions since the time slice began.
  uint64_t Executed;
  /// Where some of its instructions last copied a block, as a hint for prefetching.
  std::array<uint64_t, 32> LastBlocks{};

  CodeCache *Code;
  GlobalMemory *Global;
  std::span<std::byte> Lds;
  Scratch Stack;

  /// Where faults go, and whose they are.
  Outcome *Report;
  std::array<uint32_t, 3> Workgroup;
  uint32_t FirstWorkItem;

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

  /// These read a scalar register or a constant.
  uint32_t word(const Operand &Source, unsigned Index = 0) const {
    return Scalars[Source.Register + Index] | Source.Constant[Index];
  }
  uint64_t words(const Operand &Source) const {
    return pair(Source.Register) | std::bit_cast<uint64_t>(Source.Constant);
  }

  /// Reads any operand.
  uint32_t lane(const Operand &Source, unsigned Lane) const {
    return Source.IsVector ? Vectors[Source.Register][Lane] : word(Source);
  }

  void setMode(uint32_t Value) {
    Mode = Value;
    Flushing = ~Value & mode::KeepDenormals;
  }

  /// What one lane did wrong.
  struct Mistake {
    FaultKind Kind;
    unsigned Lane = 0;
    AccessKind Access = AccessKind::Load;
    uint64_t Address = 0;
    uint32_t Size = 0;
  };
  Fault describe(const Step &At, const Mistake &What) const;

  /// Stops the wave, and fails the launch unless it has failed already. Returns null.
  [[gnu::cold]] const Step *fail(const Step &At, const Mistake &What);
  /// The same, for a fault of the whole wave, which is laid on its first active lane.
  [[gnu::cold]] const Step *fail(const Step &At, FaultKind Kind, uint64_t Address = 0);

  /// Makes a wave whose registers are set ready to run.
  void begin(const BasicBlock &Entry);

  /// Runs a wave that is Ready until it stops or its time slice ends.
  void run() {
    for (const Step *Next = Resume; Next != nullptr;)
      Next = Next->Execute(*this, *Next);
  }

  /// The first step of a block that the wave has jumped to. Null if it must stop first: a wave that
  /// spins on a lock has to let the lock's holder run.
  const Step *enter(const BasicBlock &Block) {
    constexpr uint64_t TimeSlice = 4096;
    if (Block.VgprsNeeded > VgprCount) [[unlikely]]
      return fail({.CodeOffset = Block.NeediestOffset}, FaultKind::IllegalInstruction);
    Executed += Block.Instructions;
    if (Executed < TimeSlice) [[likely]]
      return Block.Steps.data();
    Resume = Block.Steps.data();
    return nullptr;
  }

  /// For a step to return when it may have called fail().
  const Step *nextUnlessFailed(const Step &At) const {
    return Status == State::Failed ? nullptr : At.next();
  }
};

} // namespace headroom::emulator
