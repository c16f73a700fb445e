// What a launch is given, and what comes of it.
#pragma once

#include "emulator/machine/address_space.h"
#include "emulator/machine/fault.h"

#include "llvm/Support/AMDHSAKernelDescriptor.h"

#include <chrono>
#include <functional>
#include <optional>
#include <span>

namespace headroom::emulator {

class GlobalSync;
class MemoryObserver;
class Program;
class Watcher;

/// The rate of the clock that s_memrealtime reads: std::chrono::steady_clock, in these ticks.
inline constexpr uint64_t RealTimeHertz = 100'000'000;

/// How long all the waves of a launch must repeat themselves for it to count as stalled.
inline constexpr std::chrono::seconds StallPeriod(3);

/// Scratch that a runtime has allocated. Waves take turns in its slots, and as on hardware a stack
/// that overflows runs unnoticed into the next slot, as far as the end of Bytes.
struct ScratchMemory {
  uint64_t Address = 0;
  std::span<std::byte> Bytes{};
  uint32_t SlotBytes = 0;
  /// At least the waves of one workgroup.
  uint32_t Slots = UINT32_MAX;
};

/// What the packet processor tells the hardware. The caller has checked the sizes.
struct Launch {
  const Program *Code = nullptr;
  const AddressSpace *Memory = nullptr;
  llvm::amdhsa::kernel_descriptor_t Descriptor{};
  uint64_t DescriptorAddress = 0;
  /// In work-items. The last workgroup of a dimension may be partial.
  std::array<uint32_t, 3> Grid{1, 1, 1};
  std::array<uint32_t, 3> Workgroup{1, 1, 1};
  uint32_t GroupSegmentSize = 0;
  uint32_t PrivateSegmentSize = 0;
  /// GPU addresses, which the kernel reads through Memory.
  uint64_t KernargAddress = 0;
  uint64_t PacketAddress = 0;
  uint64_t QueueAddress = 0;
  uint64_t DispatchId = 0;
  /// Without it, each wave's stacks are the emulator's own, and are checked against their size.
  std::optional<ScratchMemory> Scratch{};
  /// Sees every access to memory, if it is not null.
  MemoryObserver *Observer = nullptr;
  /// Sees every instruction too, and takes the observer's place. One thread runs such a launch.
  Watcher *Watch = nullptr;
  /// It fails if it runs for longer.
  std::optional<std::chrono::duration<double>> TimeLimit{};
  /// The GPU's. Without it, global wave sync is refused.
  GlobalSync *Sync = nullptr;
  /// Called when a wave sends an interrupt to the host, if it is not null.
  void (*OnInterrupt)() = nullptr;
  /// Called at most once, on a thread that runs workgroups. The launch goes on.
  std::function<void(const Fault &)> OnStall{};
};

struct Outcome {
  /// What failed the launch. A stack overflow does not stop the kernel until it passes the cap: the
  /// waves go on in spare room to learn PeakStack, and this is the first access past the size.
  std::optional<Fault> Failure{};
  /// The first load that returned poison from padding. It fails nothing.
  std::optional<Fault> PaddingLoad{};
  /// After a timeout the waves that had started, and after an endless loop those in it.
  std::vector<WavePlace> Waves{};
  /// The most bytes of stack that any work-item reached.
  uint32_t PeakStack = 0;
  /// Whether a stack outgrew what a wave can address, so that PeakStack is only a lower bound.
  bool StackPassedCap = false;
  uint64_t WaveInstructions = 0;
};

} // namespace headroom::emulator
