// One dispatch packet: checked, run on the emulator and reported.
#pragma once

#include "emulator/dispatch.h"
#include "soft_hsa/memory/pages.h"
#include "soft_hsa/packet_rules.h"
#include "soft_hsa/system.h"

namespace headroom::soft_hsa {

/// How a packet ends, by ROCr's routes.
struct PacketEnd {
  /// For the queue's callback, unless it is success.
  hsa_status_t QueueError = HSA_STATUS_SUCCESS;
  /// For the system event handlers. The queue's callback hears nothing of these.
  std::optional<uint64_t> FaultAddress{};
  bool IsReadOnly = false;
  std::optional<hsa_amd_hw_exception_reset_cause_t> Reset{};

  bool hasFailed() const { return QueueError || FaultAddress || Reset; }
};

class KernelRun {
public:
  /// Packet is a copy of the one at PacketId in Ring, and must outlive this. The client knows the
  /// queue as Handle.
  KernelRun(System &Runtime, const Agent &Gpu, const hsa_queue_t &Ring, const hsa_queue_t &Handle,
            uint64_t PacketId, const hsa_kernel_dispatch_packet_t &Packet);

  /// Replaces the queue's scratch with enough for this, or has run() refuse the packet.
  void obtainScratch(HeldScratch &Held);

  /// Returns when the kernel has ended, and the observer or the user has been told.
  PacketEnd run();

  /// Makes run() return soon. Any thread may call.
  void cancel();

private:
  std::optional<Refusal> check() const;
  bool isProgramsOwn() const;
  emulator::Launch launch() const;
  emulator::ScratchMemory mapAdjoiningStacks();
  PacketEnd report(const emulator::Outcome &Result);
  void warnOfStall(const emulator::Fault &Where) const;
  void publish() const;

  System &Runtime;
  const Agent &Gpu;
  const hsa_queue_t &Ring;
  const hsa_kernel_dispatch_packet_t &Packet;
  const uint64_t Number;
  const std::shared_ptr<const LoadedSymbol> Kernel;
  diagnostics::KernelReport Report;
  std::optional<Refusal> Refused;
  /// Only where stacks are unchecked.
  Pages Stacks;
  std::unique_ptr<emulator::Watcher> Checker;
  std::optional<emulator::check::Counter> Counter;
  std::optional<emulator::Dispatch> Work;
};

} // namespace headroom::soft_hsa
