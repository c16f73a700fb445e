// An HSA signal: a 64-bit value that threads, packets and copies wait on.
#pragma once

#include "emulator/machine/address_space.h"
#include "soft_hsa/threads/thread_pool.h"

#include "llvm/ADT/SmallVector.h"

#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>

namespace headroom::soft_hsa {

struct SignalCondition {
  hsa_signal_condition_t Comparison = HSA_SIGNAL_CONDITION_EQ;
  hsa_signal_value_t Operand = 0;
  /// The bits of the value that are compared.
  hsa_signal_value_t Mask = -1;

  bool holdsFor(hsa_signal_value_t Value) const;
};

/// The system's timestamps count nanoseconds.
inline constexpr uint64_t TimestampHertz = 1'000'000'000;
uint64_t timestamp();

/// Any thread may call. Every operation is sequentially consistent, which satisfies each of HSA's
/// orderings. Signals are recycled and never freed, as a waiter may destroy one while the thread
/// that completed it is still inside it. A handle points to an amd_signal_t, as kernels expect.
class Signal {
  /// First, as a handle points to it.
  amd_signal_t Shared{};

public:
  /// WakesHost is false for a signal that only GPUs consume, which can have no handler.
  static Signal &create(hsa_signal_value_t Initial, bool WakesHost = true);
  /// Stores to a doorbell go to Ring.
  static Signal &createDoorbell(std::function<void(uint64_t)> Ring);
  void destroy();

  /// Null for the zero handle and for a destroyed signal.
  static Signal *from(hsa_signal_t Handle);
  hsa_signal_t handle() const { return {reinterpret_cast<uint64_t>(this)}; }

  /// What a kernel finds at Address, if that is in a signal.
  static emulator::Region findForKernel(uint64_t Address);
  /// For a kernel's interrupt: wakes the waiters of each signal whose mailbox it has written.
  static void readMailboxes();

  hsa_signal_value_t load() const { return value(); }
  void store(hsa_signal_value_t NewValue);
  void add(hsa_signal_value_t Amount);
  /// Replaces the value with Change of it, and returns the old one.
  hsa_signal_value_t update(llvm::function_ref<hsa_signal_value_t(hsa_signal_value_t)> Change);

  /// Lets others write the value without a word to us. From then on its waiters poll.
  volatile hsa_signal_value_t *expose();

  /// Returns the value that met the condition, or the last one seen before the deadline.
  hsa_signal_value_t wait(SignalCondition Wanted, Clock::time_point Deadline);

  /// Calls Notify once, with a value that meets the condition: at once, or on the thread that
  /// writes it. Notify must not block.
  void watch(SignalCondition Wanted, std::function<void(hsa_signal_value_t)> Notify);

  bool wakesHost() const { return WakesHost; }

  /// What profiling noted of the last job that completed this signal. Zero if it was off.
  std::atomic<uint64_t> StartTime = 0;
  std::atomic<uint64_t> EndTime = 0;

  /// Ends a job that began at Start, which is zero unless the job is profiled.
  void complete(uint64_t Start);

private:
  struct Watcher {
    SignalCondition Wanted;
    std::function<void(hsa_signal_value_t)> Notify;
  };

  std::atomic_ref<hsa_signal_value_t> value() const {
    return std::atomic_ref(const_cast<hsa_signal_value_t &>(Shared.value));
  }
  void announce();
  void pollWhileWatched();

  std::atomic<bool> IsExposed = false;
  std::atomic<bool> Live = false;
  std::atomic<bool> Watched = false;
  bool WakesHost = true;
  std::function<void(uint64_t)> Doorbell;
  Wakeup Changed;
  std::mutex WatchMutex;
  std::vector<Watcher> Watchers;
};

using SignalList = llvm::SmallVector<Signal *, 5>;

/// Calls Then once each signal has been seen at zero, as a barrier-AND packet or a copy waits.
void afterAll(SignalList Signals, Task Then);
/// Calls Then once, when any signal is seen at zero.
void afterAny(const SignalList &Signals, Task Then);

} // namespace headroom::soft_hsa
