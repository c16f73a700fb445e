// The command processor's firmware: AQL packets, one at a time, with their kernels on the emulator.
#pragma once

#include "emulator/dispatch.h"
#include "emulator/machine/global_sync.h"
#include "test/stand_in/ring.h"

#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa_ext_amd.h>

namespace headroom::stand_in {

/// Its indices count packets. The members that return a bool return false if the ring is to stop.
class ComputeQueue final : public Ring {
public:
  using Ring::Ring;

private:
  /// The driver's exception codes, of which each is a bit of a queue's error reason.
  enum class Exception {
    Trap = 2,
    IllegalInstruction = 4,
    ApertureViolation = 6,
    BadDimensions = 16,
    BadLdsSize = 17,
    BadCode = 18,
    BadPacket = 20,
    BadWorkgroupSize = 21,
  };

  std::optional<uint64_t> execute(uint64_t Index) override;
  void interrupt() override;

  bool awaitBarrier(const hsa_barrier_and_packet_t &Packet, bool NeedsAll);
  bool awaitValue(const hsa_amd_barrier_value_packet_t &Packet);
  bool dispatch(const hsa_kernel_dispatch_packet_t &Packet, uint64_t Index);
  bool survivesInjection(const hsa_kernel_dispatch_packet_t &Packet);
  bool checkSizes(const hsa_kernel_dispatch_packet_t &Packet);
  bool obtainScratch(emulator::Launch &Work);
  bool surrenderScratch();
  bool runKernel(const emulator::Launch &Work);
  const emulator::Program &programAround(uint64_t Address);

  bool complete(hsa_signal_t Handle, uint64_t Start);
  /// Stores a request in the queue's inactive signal, for ROCr's event thread.
  amd_signal_t *askRuntime(int64_t Request);
  bool raise(Exception Code);
  bool resetCard(uint32_t Cause);

  /// ROCr's read pointer is a member of this.
  amd_queue_t &Shared = *reinterpret_cast<amd_queue_t *>(Given.read_pointer_address -
                                                         offsetof(amd_queue_t, read_dispatch_id));
  /// The instruction cache: decoded code by the address of its buffer, and when it was last
  /// emptied.
  std::map<uint64_t, std::unique_ptr<emulator::Program>> Programs;
  uint64_t SeenInvalidations = 0;

  /// The driver gives all of a card's to one queue.
  emulator::GlobalSync Sync;

  std::mutex Mutex;
  emulator::Dispatch *Running = nullptr;
};

} // namespace headroom::stand_in
