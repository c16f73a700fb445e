#include "soft_hsa/threads/thread_pool.h"

#include <cfenv>
#include <thread>
#include <utility>

namespace headroom::soft_hsa {

/// The threads that share one piece of work.
struct ThreadPool::Team {
  llvm::function_ref<void()> Work;
  std::atomic<int64_t> Vacancies = 0;
  // A helper counts itself in before it reads Open, and the owner clears Open before it reads the
  // count. So no helper calls Work after the owner has left.
  std::atomic<bool> Open = true;
  std::atomic<unsigned> Working = 0;
  Wakeup Left;
};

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

void ThreadPool::share(uint64_t Width, llvm::function_ref<void()> Work) {
  if (Width <= 1 || CoreCount == 1)
    return Work();

  auto Helping = std::make_shared<Team>(Work, std::min<uint64_t>(Width, CoreCount) - 1);
  recruit(Helping);
  Work();
  Helping->Open = false;
  Helping->Left.waitUntil([&] { return Helping->Working == 0; });
}

/// Each member calls two more, so that a short job ends before it has woken a large machine.
void ThreadPool::recruit(const std::shared_ptr<Team> &Helping) {
  for (int Called = 0; Called < 2 && Helping->Vacancies-- > 0; ++Called) {
    // Twice the cores: a helper that came too late for the last job may not have left yet.
    if (Helpers >= 2 * CoreCount)
      return;
    ++Helpers;
    start([this, Helping] {
      ++Helping->Working;
      if (Helping->Open) {
        recruit(Helping);
        Helping->Work();
      }
      --Helpers;
      --Helping->Working;
      Helping->Left.notify();
    });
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
