#include "soft_hsa/signal.h"

#include "soft_hsa/threads/scheduler.h"

#include <set>
#include <thread>

namespace headroom::soft_hsa {
namespace {

struct SignalStore {
  std::mutex Mutex;
  std::deque<Signal> All;
  std::set<uint64_t> Addresses;
  std::vector<Signal *> Free;
} Store;

constexpr std::chrono::microseconds PollPeriod(100);

} // namespace

bool SignalCondition::holdsFor(hsa_signal_value_t Value) const {
  Value &= Mask;
  switch (Comparison) {
  case HSA_SIGNAL_CONDITION_EQ:
    return Value == Operand;
  case HSA_SIGNAL_CONDITION_NE:
    return Value != Operand;
  case HSA_SIGNAL_CONDITION_LT:
    return Value < Operand;
  case HSA_SIGNAL_CONDITION_GTE:
    return Value >= Operand;
  }
  return true;
}

uint64_t timestamp() { return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count(); }

Signal &Signal::create(hsa_signal_value_t Initial, bool WakesHost) {
  std::lock_guard Lock(Store.Mutex);
  if (Store.Free.empty())
    Store.Addresses.insert(Store.Free.emplace_back(&Store.All.emplace_back())->handle().handle);
  Signal &Fresh = *Store.Free.back();
  Store.Free.pop_back();
  Fresh.Shared.kind = AMD_SIGNAL_KIND_USER;
  // A kernel copies the event's id to the mailbox, and then sends an interrupt.
  Fresh.Shared.event_mailbox_ptr = reinterpret_cast<uint64_t>(&Fresh.Shared.reserved2);
  Fresh.Shared.event_id = 1;
  Fresh.value() = Initial;
  Fresh.IsExposed = false;
  Fresh.StartTime = Fresh.EndTime = 0;
  Fresh.WakesHost = WakesHost;
  Fresh.Live = true;
  return Fresh;
}

Signal &Signal::createDoorbell(std::function<void(uint64_t)> Ring) {
  Signal &Fresh = create(0, /*WakesHost=*/false);
  Fresh.Doorbell = std::move(Ring);
  return Fresh;
}

void Signal::destroy() {
  Live = false;
  if (Doorbell)
    Doorbell = nullptr;
  std::vector<Watcher> Abandoned;
  {
    std::lock_guard Lock(WatchMutex);
    Abandoned.swap(Watchers);
    Watched = false;
  }
  std::lock_guard Lock(Store.Mutex);
  Store.Free.push_back(this);
}

Signal *Signal::from(hsa_signal_t Handle) {
  auto *Found = reinterpret_cast<Signal *>(Handle.handle);
  return Found && Found->Live ? Found : nullptr;
}

emulator::Region Signal::findForKernel(uint64_t Address) {
  uint64_t Begin = Address - Address % sizeof(amd_signal_t);
  std::scoped_lock Lock(Store.Mutex);
  if (!Store.Addresses.contains(Begin))
    return {};
  return {Begin, Begin + sizeof(amd_signal_t), reinterpret_cast<std::byte *>(Begin),
          emulator::Region::Access::ReadWrite};
}

void Signal::readMailboxes() {
  SignalList Written;
  std::unique_lock Lock(Store.Mutex);
  for (Signal &Each : Store.All)
    if (std::atomic_ref Mailbox(Each.Shared.reserved2); Mailbox != 0 && Mailbox.exchange(0))
      Written.push_back(&Each);
  Lock.unlock();
  for (Signal *Each : Written)
    Each->announce();
}

void Signal::store(hsa_signal_value_t NewValue) {
  if (Doorbell)
    return Doorbell(NewValue);
  value() = NewValue;
  announce();
}

void Signal::add(hsa_signal_value_t Amount) {
  value() += Amount;
  announce();
}

hsa_signal_value_t
Signal::update(llvm::function_ref<hsa_signal_value_t(hsa_signal_value_t)> Change) {
  hsa_signal_value_t Old = value();
  while (!value().compare_exchange_weak(Old, Change(Old))) {
  }
  announce();
  return Old;
}

volatile hsa_signal_value_t *Signal::expose() {
  IsExposed = true;
  return &Shared.value;
}

void Signal::pollWhileWatched() {
  ThreadPool::get().start([this] {
    for (; Watched && IsExposed; announce())
      std::this_thread::sleep_for(PollPeriod);
  });
}

void Signal::complete(uint64_t Start) {
  if (Start) {
    StartTime = Start;
    EndTime = timestamp();
  }
  add(-1);
}

/// Watchers are judged by the present value and not by the one just written, which may be from
/// before they began to watch.
void Signal::announce() {
  Changed.notify();
  if (!Watched)
    return;

  std::unique_lock Lock(WatchMutex);
  hsa_signal_value_t Seen = value();
  llvm::SmallVector<Watcher, 2> Met;
  std::erase_if(Watchers, [&](Watcher &Each) {
    if (!Each.Wanted.holdsFor(Seen))
      return false;
    Met.push_back(std::move(Each));
    return true;
  });
  Watched = !Watchers.empty();
  Lock.unlock();
  for (Watcher &Each : Met)
    Each.Notify(Seen);
}

hsa_signal_value_t Signal::wait(SignalCondition Wanted, Clock::time_point Deadline) {
  hsa_signal_value_t Seen = 0;
  auto IsMet = [&] { return Wanted.holdsFor(Seen = value()); };
  if (IsMet())
    return Seen;
  Scheduler::get().help();
  while (IsExposed && !IsMet() && Clock::now() < Deadline)
    std::this_thread::sleep_for(PollPeriod);
  Changed.waitUntil(IsMet, Deadline);
  return Seen;
}

void Signal::watch(SignalCondition Wanted, std::function<void(hsa_signal_value_t)> Notify) {
  std::unique_lock Lock(WatchMutex);
  // Set before the value is read, so that a writer whose value we miss sees the flag.
  Watched = true;
  hsa_signal_value_t Seen = value();
  if (!Wanted.holdsFor(Seen)) {
    if (IsExposed && Watchers.empty())
      pollWhileWatched();
    return Watchers.push_back({Wanted, std::move(Notify)});
  }
  Watched = !Watchers.empty();
  Lock.unlock();
  Notify(Seen);
}

void afterAll(SignalList Signals, Task Then) {
  while (!Signals.empty() && Signals.back()->load() == 0)
    Signals.pop_back();
  if (Signals.empty())
    return Then();
  Signal *Awaited = Signals.pop_back_val();
  Awaited->watch({}, [Rest = std::move(Signals), Next = std::move(Then)](auto) mutable {
    afterAll(std::move(Rest), std::move(Next));
  });
}

void afterAny(const SignalList &Signals, Task Then) {
  auto Shared = std::make_shared<std::pair<std::once_flag, Task>>();
  Shared->second = std::move(Then);
  for (Signal *Each : Signals)
    Each->watch({}, [Shared](auto) { std::call_once(Shared->first, Shared->second); });
}

} // namespace headroom::soft_hsa
