// One HSA queue, and the launches that it holds.
#pragma once

#include "launch/launch.h"
#include "plugin/submit/platform.h"

#include <atomic>

namespace headroom::plugin {

/// Any thread may call. Streams share queues, so packets have no barrier bit: the kernels of
/// different streams may overlap, and a stream orders its own work with signals.
class Queue {
public:
  /// Runs on a thread of the runtime, after which the queue completes nothing more.
  using ErrorHandler = void (*)(hsa_status_t Status, hsa_queue_t *Source, void *Context);

  struct Entry {
    Launch Launched{};
    hsa_signal_t Completion{};
    uint64_t PacketId = 0;
    /// In HSA's ticks, and only while tracing.
    uint64_t SubmitTime = 0;
    hsa_signal_t Dependency{};
  };

  static llvm::Expected<std::unique_ptr<Queue>> create(const Platform &Shared, const hsa::Gpu &Gpu,
                                                       unsigned Index, ErrorHandler OnError);

  /// Sends the packet, behind a barrier packet if Dependency's handle is not 0. Waits while the
  /// ring is full. The caller passes the result to retire() before it reuses the packet's signal.
  uint64_t submit(const hsa_kernel_dispatch_packet_t &Packet, hsa_signal_t Dependency,
                  const Launch &Launched);
  void retire(uint64_t PacketId);

  /// The launches whose signals have not completed, oldest first.
  std::vector<Entry> inFlight();
  /// The first of those, unless it still waits for its dependency.
  std::optional<Entry> oldestStarted();
  /// PacketId is that of a dispatch in flight.
  Launch launchAt(uint64_t PacketId);

  const hsa_queue_t *handle() const { return Handle; }
  unsigned index() const { return Index; }

  /// How many streams have chosen this queue and not yet retired their launch. It guides the choice
  /// of a queue and publishes nothing, so relaxed order is enough.
  std::atomic<unsigned> Users = 0;

private:
  Queue(const Platform &Shared, unsigned Index, hsa_queue_t *Handle)
      : Shared(Shared), Hsa(Shared.Hsa), Index(Index), Handle(Handle), Slots(Handle->size) {}

  // Mutex is held in all of these.
  bool hasRoom(unsigned PacketCount);
  bool isRunning(const Entry &Slot) const;
  Entry &slot(uint64_t PacketId) { return Slots[PacketId & (Slots.size() - 1)]; }

  const Platform &Shared;
  const hsa::Api &Hsa;
  const unsigned Index;
  hsa_queue_t *const Handle;
  /// Never held while waiting, so that a failure can always be reported.
  std::mutex Mutex;
  uint64_t WriteIndex = 0;
  /// The read index when last loaded. It is loaded again only when the ring seems full.
  uint64_t KnownReadIndex = 0;
  /// Parallel to the ring. An entry without a kernel is unused.
  std::vector<Entry> Slots;
};

llvm::Expected<hsa_queue_t *> createHsaQueue(const Platform &Shared, const hsa::Gpu &Gpu,
                                             Queue::ErrorHandler OnError);

using PacketWords = std::array<uint32_t, 16>;
/// The slot for PacketId is free. It does not ring the doorbell.
void publishPacket(hsa_queue_t &Ring, uint64_t PacketId, const PacketWords &Words);

} // namespace headroom::plugin
