// Waiting for a condition on atomics: a short spin, then sleep.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace headroom::soft_hsa {

using Clock = std::chrono::steady_clock;

/// The condition must read, and notifiers must write, with sequential consistency. Then either the
/// waiter sees the write or the notifier sees the sleeper.
class Wakeup {
public:
  /// Returns once Condition holds or Deadline has passed.
  void waitUntil(llvm::function_ref<bool()> Condition,
                 Clock::time_point Deadline = Clock::time_point::max());

  /// Call after each change. It costs one load unless a thread is asleep.
  void notify();

private:
  std::atomic<unsigned> Sleepers = 0;
  std::mutex Mutex;
  std::condition_variable Changed;
};

/// Offers the core to other threads. Returns false instead if that has lately cost this thread a
/// whole time slice: it had better sleep, as a thread that is woken runs at once.
bool yieldBriefly();

} // namespace headroom::soft_hsa
