#include "soft_hsa/threads/wakeup.h"

#include <thread>

namespace headroom::soft_hsa {

/// Somewhat more than it takes to wake a sleeping core, so that two threads which pass small jobs
/// back and forth never sleep.
static constexpr std::chrono::microseconds SpinTime{100};

void Wakeup::waitUntil(llvm::function_ref<bool()> Condition, Clock::time_point Deadline) {
  Clock::time_point SpinEnd = std::min(Deadline, Clock::now() + SpinTime);
  while (Clock::now() < SpinEnd) {
    if (Condition())
      return;
    std::this_thread::yield();
  }

  std::unique_lock Lock(Mutex);
  ++Sleepers;
  Changed.wait_until(Lock, Deadline, Condition);
  --Sleepers;
}

void Wakeup::notify() {
  if (Sleepers == 0)
    return;
  // Holding the lock once shows that no sleeper is between its check and its sleep.
  Mutex.lock();
  Mutex.unlock();
  Changed.notify_all();
}

} // namespace headroom::soft_hsa
