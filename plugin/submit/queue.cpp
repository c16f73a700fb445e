#include "plugin/submit/queue.h"

#include "include/hsa_tables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>
#include <thread>

using namespace llvm;

namespace headroom::plugin {

/// ROCr's smallest queue.
static constexpr uint64_t FewestPackets = 64;

/// System scope, because copy engines and the host are on the other side of every kernel.
static constexpr uint16_t DispatchHeader =
    HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE |
    HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
    HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
/// No fences: the dispatch behind it has its own.
static constexpr uint16_t BarrierHeader = HSA_PACKET_TYPE_BARRIER_AND << HSA_PACKET_HEADER_TYPE;

Expected<hsa_queue_t *> createHsaQueue(const Platform &Shared, const hsa::Gpu &Gpu,
                                       Queue::ErrorHandler OnError) {
  const hsa::Api &Hsa = Shared.Hsa;
  uint64_t Packets = std::max(PowerOf2Ceil(Shared.Chosen.QueuePackets), FewestPackets);
  Packets = std::min<uint64_t>(Packets, Gpu.MaxQueueSize);
  hsa_queue_t *Handle = nullptr;
  // UINT32_MAX leaves scratch to be allocated when a kernel needs it.
  hsa_status_t Status = Hsa.hsa_queue_create(Gpu.Agent, Packets, HSA_QUEUE_TYPE_MULTI, OnError,
                                             KeepsOwnStacks, UINT32_MAX, UINT32_MAX, &Handle);
  if (!Status && Shared.timesKernels())
    Status = Hsa.hsa_amd_profiling_set_profiler_enabled(Handle, 1);
  if (Error Failure =
          Hsa.check(Status, "create a queue of " + Twine(Packets) + " packets on " + Gpu.Processor))
    return Failure;
  return Handle;
}

/// The first word makes the packet valid, so it goes last, in one store that releases the rest.
void publishPacket(hsa_queue_t &Ring, uint64_t PacketId, const PacketWords &Words) {
  uint32_t *Target =
      static_cast<uint32_t *>(Ring.base_address) + (PacketId & (Ring.size - 1)) * Words.size();
  std::copy(Words.begin() + 1, Words.end(), Target + 1);
  std::atomic_ref(*Target).store(Words[0], std::memory_order_release);
}

Expected<std::unique_ptr<Queue>> Queue::create(const Platform &Shared, const hsa::Gpu &Gpu,
                                               unsigned Index, ErrorHandler OnError) {
  Expected<hsa_queue_t *> Handle = createHsaQueue(Shared, Gpu, OnError);
  if (!Handle)
    return Handle.takeError();
  return std::unique_ptr<Queue>(new Queue(Shared, Index, *Handle));
}

uint64_t Queue::submit(const hsa_kernel_dispatch_packet_t &Packet, hsa_signal_t Dependency,
                       const Launch &Launched) {
  unsigned PacketCount = Dependency.handle ? 2 : 1;
  std::unique_lock Lock(Mutex);
  while (!hasRoom(PacketCount)) {
    Lock.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    Lock.lock();
  }

  uint64_t PacketId = WriteIndex + PacketCount - 1;
  slot(PacketId) = {Launched, Packet.completion_signal, PacketId,
                    Shared.Timeline ? Shared.now() : 0, Dependency};
  if (Shared.Timeline)
    Shared.Timeline->addRunningKernel(Launched, {Index, PacketId},
                                      Shared.timeSince(slot(PacketId).SubmitTime).Begin);

  Hsa.hsa_queue_add_write_index_relaxed(Handle, PacketCount);
  if (Dependency.handle) {
    hsa_barrier_and_packet_t Barrier{};
    Barrier.header = BarrierHeader;
    Barrier.dep_signal[0] = Dependency;
    publishPacket(*Handle, WriteIndex++, bit_cast<PacketWords>(Barrier));
  }
  hsa_kernel_dispatch_packet_t WithHeader = Packet;
  WithHeader.header = DispatchHeader;
  publishPacket(*Handle, WriteIndex++, bit_cast<PacketWords>(WithHeader));
  Hsa.hsa_signal_store_screlease(Handle->doorbell_signal, PacketId);
  return PacketId;
}

void Queue::retire(uint64_t PacketId) {
  Users.fetch_sub(1, std::memory_order_relaxed);
  std::scoped_lock Lock(Mutex);
  if (slot(PacketId).PacketId == PacketId)
    slot(PacketId).Launched = {};
}

std::vector<Queue::Entry> Queue::inFlight() {
  std::scoped_lock Lock(Mutex);
  std::vector<Entry> Running;
  for (uint64_t Offset = 0; Offset < Slots.size(); ++Offset)
    if (isRunning(slot(WriteIndex + Offset)))
      Running.push_back(slot(WriteIndex + Offset));
  return Running;
}

std::optional<Queue::Entry> Queue::oldestStarted() {
  std::vector<Entry> Running = inFlight();
  if (Running.empty())
    return std::nullopt;
  hsa_signal_t Awaited = Running.front().Dependency;
  if (Awaited.handle && Hsa.hsa_signal_load_relaxed(Awaited) != 0)
    return std::nullopt;
  return Running.front();
}

Launch Queue::launchAt(uint64_t PacketId) {
  std::scoped_lock Lock(Mutex);
  return slot(PacketId).Launched;
}

bool Queue::hasRoom(unsigned PacketCount) {
  uint64_t End = WriteIndex + PacketCount;
  if (End - KnownReadIndex > Slots.size())
    KnownReadIndex = Hsa.hsa_queue_load_read_index_scacquire(Handle);
  // HSA lets the read index pass a kernel that still runs, but DeviceRTL goes on reading its
  // packet.
  return End - KnownReadIndex <= Slots.size() && !isRunning(slot(WriteIndex)) &&
         !isRunning(slot(End - 1));
}

bool Queue::isRunning(const Entry &Slot) const {
  return Slot.Launched.Kernel && Hsa.hsa_signal_load_scacquire(Slot.Completion) != 0;
}

} // namespace headroom::plugin
