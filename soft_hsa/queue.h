// An AQL ring and its packet processor.
#pragma once

#include "soft_hsa/kernel_run.h"
#include "soft_hsa/signal.h"
#include "soft_hsa/threads/scheduler.h"

#include <hsa/amd_hsa_queue.h>

namespace headroom::soft_hsa {

/// The ring's indices, which clients and the packet processor share. Ring is from Queue::ring().
std::atomic_ref<uint64_t> writeIndex(const hsa_queue_t *Ring);
std::atomic_ref<uint64_t> readIndex(const hsa_queue_t *Ring);

/// The header of the slot for a packet. Whoever stores a valid one publishes the rest.
std::atomic_ref<uint16_t> headerAt(const hsa_queue_t *Ring, uint64_t Id);
hsa_kernel_dispatch_packet_t &slotAt(const hsa_queue_t *Ring, uint64_t Id);

/// Packets are read when the doorbell rings and launched in order. A packet with the barrier bit
/// waits for all before it, and a barrier packet holds back all after it. A dispatch that needs
/// more scratch than the queue has waits too, and holds back the others if the queue may not keep
/// that. The rest may run in any order. A slot is given back once it and all before it have
/// completed. A failure suspends the queue for good and leaves its signals as they are. Any thread
/// may call.
class Queue : public std::enable_shared_from_this<Queue> {
public:
  struct ErrorHandler {
    /// Null to abort the process.
    void (*Callback)(hsa_status_t, hsa_queue_t *, void *);
    void *Context;
  };

  /// Null if there is no memory for the ring.
  static std::shared_ptr<Queue> create(System &Runtime, const Agent &Gpu, uint32_t Size,
                                       hsa_queue_type32_t Type, ErrorHandler OnError);
  Queue(System &Runtime, const Agent &Gpu, amd_queue_t &Shared, ErrorHandler OnError)
      : Handle(&Shared.hsa_queue), Runtime(Runtime.shared_from_this()), Gpu(Gpu), Shared(Shared),
        OnError(OnError) {}

  hsa_queue_t *ring() const { return &Shared.hsa_queue; }

  /// Drops what has not started, stops what has, and frees the ring.
  void close();

  std::atomic<bool> Profiling = false;
  /// What the client holds, and is told in callbacks. It differs for an intercepted queue.
  hsa_queue_t *Handle;

private:
  struct Packet {
    uint64_t Id = 0;
    Ticket Place = 0;
    /// A copy of the slot. Every type has its header and its completion signal in the same place.
    union {
      hsa_kernel_dispatch_packet_t Dispatch;
      hsa_barrier_and_packet_t Barrier;
      hsa_amd_barrier_value_packet_t ValueBarrier;
    };
    bool NeedsScratch = false;
    bool Done = false;
    KernelRun *Running = nullptr;

    unsigned type() const { return Dispatch.header & 0xff; }
    bool isValueBarrier() const {
      return type() == HSA_PACKET_TYPE_VENDOR_SPECIFIC &&
             ValueBarrier.header.AmdFormat == HSA_AMD_PACKET_TYPE_BARRIER_VALUE;
    }
    bool hasBarrierBit() const { return Dispatch.header >> HSA_PACKET_HEADER_BARRIER & 1; }
  };

  void ringDoorbell(uint64_t Id);
  void execute(Packet &Next);
  // These are called with Mutex held.
  void readPackets();
  void launchPackets();
  bool lacksScratchFor(const Packet &Next) const;
  void launch(Packet &Next);
  /// Lets go of Lock while the kernel runs.
  PacketEnd dispatch(Packet &Next, std::unique_lock<std::mutex> &Lock);
  void retire(Packet &Finished);
  void suspend();
  void fail(const PacketEnd &End);

  const std::shared_ptr<System> Runtime;
  const Agent &Gpu;
  amd_queue_t &Shared;
  const ErrorHandler OnError;

  std::mutex Mutex;
  std::condition_variable KernelEnded;
  /// From the read index on. Jobs point into it, so it changes only at its ends.
  std::deque<Packet> Packets;
  /// One past the last packet that was announced, read, and launched.
  uint64_t Announced = 0;
  uint64_t Read = 0;
  uint64_t Launched = 0;
  HeldScratch Scratch;
  bool IsHeldBack = false;
  bool Suspended = false;
  std::atomic<bool> Closed = false;
};

} // namespace headroom::soft_hsa
