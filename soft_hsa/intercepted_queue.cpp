#include "soft_hsa/intercepted_queue.h"

#include "llvm/Support/SaveAndRestore.h"

#include <cstring>
#include <thread>

namespace headroom::soft_hsa {

static thread_local InterceptedQueue *BeingRead = nullptr;

InterceptedQueue::InterceptedQueue(std::shared_ptr<Queue> Behind)
    : Front(*reinterpret_cast<amd_queue_t *>(Behind->ring())), Real(std::move(Behind)),
      Slots(ring()->size) {
  for (Packet &Each : Slots)
    Each.header = HSA_PACKET_TYPE_INVALID;
  ring()->base_address = Slots.data();
  ring()->doorbell_signal = Signal::createDoorbell([this](uint64_t) { ringDoorbell(); }).handle();
  Real->Handle = ring();
}

void InterceptedQueue::addHandler(hsa_amd_queue_intercept_handler Handler, void *Context) {
  std::scoped_lock Lock(Mutex);
  Handlers.emplace_back(Handler, Context);
}

void InterceptedQueue::close() {
  std::scoped_lock Lock(Mutex);
  IsClosed = true;
  Signal::from(ring()->doorbell_signal)->destroy();
}

void InterceptedQueue::passOn(const void *Packets, uint64_t Count) {
  InterceptedQueue &Self = *BeingRead;
  if (Self.HandlersLeft == 0)
    return llvm::append_range(Self.Rewritten,
                              llvm::ArrayRef(static_cast<const Packet *>(Packets), Count));
  llvm::SaveAndRestore Next(Self.HandlersLeft, Self.HandlersLeft - 1);
  auto [Handler, Context] = Self.Handlers[Self.HandlersLeft];
  Handler(Packets, Count, readIndex(Self.ring()), Context, passOn);
}

void InterceptedQueue::ringDoorbell() {
  std::scoped_lock Lock(Mutex);
  if (readPackets() || std::exchange(IsRetrying, true))
    return;
  // The client must not wait here: what fills the queue may be waiting for the client.
  ThreadPool::get().start([Self = shared_from_this()] {
    for (bool IsFull = true; IsFull;) {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
      std::scoped_lock Held(Self->Mutex);
      IsFull = Self->IsRetrying = !Self->IsClosed && !Self->readPackets();
    }
  });
}

bool InterceptedQueue::readPackets() {
  llvm::SaveAndRestore Reading(BeingRead, this);
  for (std::atomic_ref<uint64_t> Id = readIndex(ring()); forwardPackets(); ++Id) {
    if ((headerAt(ring(), Id) & 0xff) == HSA_PACKET_TYPE_INVALID)
      return true;
    HandlersLeft = Handlers.size();
    passOn(&slotAt(ring(), Id), 1);
    headerAt(ring(), Id) = HSA_PACKET_TYPE_INVALID;
  }
  return false;
}

bool InterceptedQueue::forwardPackets() {
  hsa_queue_t *Target = Real->ring();
  for (; !Rewritten.empty(); Rewritten.pop_front()) {
    if (writeIndex(Target) - readIndex(Target) == Target->size)
      return false;
    uint64_t Id = writeIndex(Target)++;
    const Packet &Next = Rewritten.front();
    std::memcpy(&slotAt(Target, Id).setup, &Next.setup, sizeof Next - sizeof Next.header);
    headerAt(Target, Id) = Next.header;
    Signal::from(Target->doorbell_signal)->store(static_cast<hsa_signal_value_t>(Id));
  }
  return true;
}

} // namespace headroom::soft_hsa
