// What a compute queue and a copy queue share: a ring that ROCr fills, and a thread that empties
// it.
#pragma once

#include "support/threads.h"
#include "test/stand_in/events.h"
#include "test/stand_in/memory.h"

#include <thread>

namespace headroom::stand_in {

/// What a queue works on.
struct Hardware {
  Memory &Buffers;
  Events &Interrupts;
  const Card &Gpu;
  /// A plain word of memory, which therefore has to be polled.
  uint64_t &Doorbell;
};

/// A failure leaves the ring stopped for good. Only the public members are for other threads.
class Ring {
public:
  Ring(const Hardware &On, const kfd_ioctl_create_queue_args &Given);
  virtual ~Ring() = default;

  /// Returns false if the host allows no thread.
  bool start();
  /// Returns once the thread has ended. Call before destroying the ring.
  void stop();

protected:
  /// Carries out the packet at Index, and returns the index after it, or nothing to stop.
  virtual std::optional<uint64_t> execute(uint64_t Index) = 0;
  /// Makes a long execute() return soon.
  virtual void interrupt() {}

  bool isStopping() const { return Stopping; }
  /// Returns false if the ring is stopped first.
  bool waitUntil(llvm::function_ref<bool()> Condition) const;

  /// The card's memory from Address to the end of its buffer. If the card may not access Bytes of
  /// it, this raises a memory fault and returns an empty span.
  std::span<std::byte> reach(uint64_t Address, uint64_t Bytes, bool Writes) const;
  template <typename Value> Value *reach(uint64_t Address) const {
    return reinterpret_cast<Value *>(reach(Address, sizeof(Value), !std::is_const_v<Value>).data());
  }
  void raiseMemoryFault(uint64_t Address) const;

  const Hardware On;
  const kfd_ioctl_create_queue_args Given;

private:
  void run();

  std::atomic<bool> Stopping = false;
  std::optional<Errand> Reader;
};

} // namespace headroom::stand_in
