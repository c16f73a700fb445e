// The software GPU's threads. They start on demand, sleep when idle and last as long as the
// process.
#pragma once

#include "soft_hsa/threads/wakeup.h"

#include <deque>
#include <functional>
#include <sched.h>
#include <vector>

namespace headroom::soft_hsa {

using Task = std::function<void()>;

/// Any thread may call.
class ThreadPool {
public:
  /// The first call notes the cores that its thread may use, and every worker keeps to them.
  /// hsa_init makes it, before OpenMP binds the program's threads to one core each.
  static ThreadPool &get();

  unsigned cores() const { return CoreCount; }

  /// Starts Work at once, on the thread that fell idle last or else on a new one.
  void start(Task Work);

private:
  struct Worker {
    Task Work;
    std::atomic<bool> Called = false;
    Wakeup Wake;
  };

  ThreadPool();
  [[noreturn]] void serve(Worker &Self);

  cpu_set_t AllowedCores{};
  unsigned CoreCount = 1;
  std::mutex Mutex;
  std::deque<Worker> Workers;
  std::vector<Worker *> Idle;
};

/// Runs a client's callback away from the caller. As on ROCr, callbacks run one at a time, in
/// order.
void postCallback(Task Callback);

} // namespace headroom::soft_hsa
