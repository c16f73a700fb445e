#include "soft_hsa/threads/thread_pool.h"

#include <cfenv>
#include <thread>
#include <utility>

namespace headroom::soft_hsa {

ThreadPool &ThreadPool::get() {
  static ThreadPool Pool;
  return Pool;
}

ThreadPool::ThreadPool() {
  sched_getaffinity(0, sizeof(AllowedCores), &AllowedCores);
  CoreCount = std::max(1, CPU_COUNT(&AllowedCores));
}

void ThreadPool::start(Task Work) {
  std::unique_lock Lock(Mutex);
  if (Idle.empty()) {
    Worker &Fresh = Workers.emplace_back(std::move(Work));
    Lock.unlock();
    std::thread([this, &Fresh] { serve(Fresh); }).detach();
    return;
  }
  Worker &Rested = *Idle.back();
  Idle.pop_back();
  Lock.unlock();
  Rested.Work = std::move(Work);
  Rested.Called = true;
  Rested.Wake.notify();
}

void ThreadPool::serve(Worker &Self) {
  // A thread inherits both of these from whichever of the program's threads started it.
  sched_setaffinity(0, sizeof(AllowedCores), &AllowedCores);
  std::fesetenv(FE_DFL_ENV);
  pthread_setname_np(pthread_self(), "headroom-gpu");

  while (true) {
    std::exchange(Self.Work, nullptr)();
    Self.Called = false;
    {
      std::lock_guard Lock(Mutex);
      Idle.push_back(&Self);
    }
    Self.Wake.waitUntil([&] { return Self.Called.load(); });
  }
}

void postCallback(Task Callback) {
  static std::mutex Mutex;
  // The callback that is running stays at the front.
  static std::deque<Task> Pending;

  std::lock_guard Lock(Mutex);
  Pending.push_back(std::move(Callback));
  if (Pending.size() > 1)
    return;
  ThreadPool::get().start([] {
    std::unique_lock Draining(Mutex);
    for (; !Pending.empty(); Pending.pop_front()) {
      Task Next = std::move(Pending.front());
      Draining.unlock();
      std::exchange(Next, nullptr)();
      Draining.lock();
    }
  });
}

} // namespace headroom::soft_hsa
