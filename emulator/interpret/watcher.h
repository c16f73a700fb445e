// For checks and profiles, which see each instruction before it runs.
#pragma once

#include "emulator/interpret/wave.h"
#include "isa/instruction.h"

namespace headroom::emulator {

/// Scalar and vector registers in one numbering, the scalars first.
using AnyRegister = uint16_t;
inline constexpr AnyRegister FirstVector = sreg::Count;
inline constexpr unsigned AnyRegisterCount = FirstVector + vreg::Count;
using RegisterList = llvm::SmallVector<AnyRegister, 8>;

/// One of 64 bits, which registers share. Sets of them tell at once that two lists have none in
/// common.
inline uint64_t markOf(AnyRegister Register) {
  return uint64_t{1} << (Register < FirstVector ? Register % 32 : 32 + Register % 32);
}

/// Nothing for a constant, or for a register that the emulator keeps apart.
std::optional<AnyRegister> firstRegisterOf(const isa::Operand &Named);

/// What an operation is for, as far as any check cares.
enum class Purpose : uint8_t {
  Other,
  Compares,
  /// A pointer that goes in comes out as a pointer to the same variable.
  MovesOrAdds,
  ReadsPc,
  Arrives,
  /// Global wave sync, which orders waves as an atomic does that each writes and then reads.
  MeetsOtherTeams,
  Exchanges,
  ComparesAndSwaps,
};

/// It lasts as long as its program.
struct WatchedInstruction {
  bool hasScalarResult() const { return !Writes.empty() && Writes.front() < FirstVector; }

  isa::Instruction Decoded;
  /// Where it lies in the program's code.
  uint32_t Offset = 0;
  /// Without the registers that the emulator keeps apart, such as the mode.
  RegisterList Reads{};
  RegisterList Writes{};
  /// Those of Reads that make up the addresses of an access to memory.
  RegisterList Addresses{};
  /// Of Reads, and of Writes too.
  uint64_t ReadMarks = 0;
  uint64_t Marks = 0;
  /// It raises or waits for a counter.
  bool UsesCounters = false;
  /// Those of Decoded and of its partner.
  std::array<Purpose, 2> Purposes{};
  /// The register of which a half is loaded or stored, by way of a temporary one.
  std::optional<AnyRegister> Halved{};
  /// Only active lanes take part, each by itself.
  bool IsLaneWise = false;
  /// It changes Writes and nothing else, so it may be tried and undone.
  bool IsPure = false;
  /// M0 chooses among the vector registers, so Reads and Writes fall short.
  bool ReachesAnyRegister = false;
};

using WaveSpan = std::span<const std::unique_ptr<Wave>>;

/// Called on the one thread that runs its launch. Watched code is never compiled.
class Watcher : public MemoryObserver {
public:
  virtual void startWorkgroup(WaveSpan /*Waves*/) {}
  virtual void endWorkgroup(WaveSpan /*Waves*/) {}
  /// Every wave that has not ended has arrived, and none has gone on yet.
  virtual void passBarrier(WaveSpan /*Waves*/) {}
  /// First is the instruction's first step, for tryOut().
  virtual void execute(Wave &W, const WatchedInstruction &Next, const Step &First) = 0;
};

/// Runs a pure instruction, unwatched. It cannot fail the wave.
void tryOut(Wave &W, const Step &First);

class Builder;

/// Steps are those that Build has made of Decoded.
WatchedInstruction describeForWatcher(const Builder &Build, uint32_t Offset,
                                      llvm::ArrayRef<Step> Steps);
/// The step that goes ahead of them.
Step stepShowing(const WatchedInstruction &Next);

} // namespace headroom::emulator
