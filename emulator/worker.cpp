#include "emulator/worker.h"

#include "emulator/jit/tiering.h"
#include "emulator/machine/global_memory.h"

namespace headroom::emulator {

[[clang::no_destroy]] thread_local std::vector<Workgroup> Worker::Pool;

void Worker::releasePool() { std::vector<Workgroup>().swap(Pool); }

void Worker::run() {
  while (!Shared.Stopped.load(std::memory_order_relaxed) && (Resident > 0 || admit())) {
    if (runRound())
      unblock();
    else if (PollingRounds > Patience && Resident < maxResident())
      admit();
    watchForStall();
    if (Context.Parameters.TimeLimit) [[unlikely]]
      watchTime(*Context.Parameters.TimeLimit);
  }
  if (Shared.HasTimedOut.load())
    for (const Workgroup &Each : std::span(Pool).first(Resident))
      Each.failWhereItIs(Context.Report, FaultKind::Timeout);
  if (Watch.isStalled())
    Shared.countStalled(false);
  for (size_t Index = 0; Index < Resident; ++Index)
    Pool[Index].abandon();
}

size_t Worker::maxResident() const {
  return size_t{Context.Parameters.Code->processor().ComputeUnits} * 4;
}

bool Worker::anotherFits() const {
  const Processor &Target = Context.Parameters.Code->processor();
  uint64_t WithAnother = Shared.ExtraResidents.load(std::memory_order_relaxed) + 2;
  return WithAnother * Context.Setup.wavesPerWorkgroup() <=
         uint64_t{Target.ComputeUnits} * Target.WavesPerComputeUnit;
}

void Worker::unblock() {
  if (anotherFits() && admit())
    return;
  // Read before a last round, so that no release falls between that and the wait.
  uint64_t Seen = Context.Parameters.Sync->releases();
  if (runRound() && !Shared.awaitRelease(Seen)) {
    Pool.front().reportDeadlock();
    Shared.cancel();
  }
}

void Worker::watchTime(std::chrono::duration<double> Limit) {
  if (std::chrono::steady_clock::now() - Shared.Created > Limit && !Shared.Stopped &&
      (Resident > 0 || admit())) {
    Shared.HasTimedOut = true;
    Shared.Stopped = true;
  }
}

void Worker::watchForStall() {
  bool WasStalled = Watch.isStalled();
  Watch.observe(std::span(Pool).first(Resident));
  if (Watch.isStalled() != WasStalled)
    Shared.countStalled(!WasStalled);
  if (!Watch.isStalled() || !Context.Parameters.OnStall || Resident == 0)
    return;
  if (std::optional<Fault> Where = Pool.front().describeRunning(FaultKind::Stall);
      Where && Shared.claimStall())
    Context.Parameters.OnStall(*Where);
}

bool Worker::admit() {
  if (Resident == 0 && Context.Parameters.Code->tiers().isCompiling()) [[unlikely]]
    Shared.makeWayForCompiler();
  std::optional<uint32_t> FirstSlot = Shared.takeSlots(Context.Setup.wavesPerWorkgroup());
  if (!FirstSlot)
    return false;
  uint64_t Index = Shared.NextWorkgroup.fetch_add(1, std::memory_order_relaxed);
  if (Index >= Shared.WorkgroupCount)
    return false;
  if (Resident > 0)
    Shared.ExtraResidents.fetch_add(1, std::memory_order_relaxed);
  if (Resident == Pool.size())
    Pool.emplace_back();
  auto [Width, Height, Depth] = Shared.Workgroups;
  Pool[Resident++].start(Context,
                         {static_cast<uint32_t>(Index % Width),
                          static_cast<uint32_t>(Index / Width % Height),
                          static_cast<uint32_t>(Index / Width / Height)},
                         *FirstSlot);
  return true;
}

bool Worker::runRound() {
  Context.Global.refresh();
  bool AllBlocked = true;
  bool AllWaiting = true;
  for (size_t Index = Resident; Index-- > 0;) {
    Workgroup::Progress Progress = Pool[Index].runRound(Context.Report);
    if (Progress == Workgroup::Progress::Failed) {
      Shared.cancel();
      return false;
    }
    if (Progress == Workgroup::Progress::Finished) {
      Shared.returnSlots(Pool[Index].firstSlot());
      std::swap(Pool[Index], Pool[--Resident]);
      if (Resident > 0)
        Shared.ExtraResidents.fetch_sub(1, std::memory_order_relaxed);
    }
    bool IsBlocked = Progress == Workgroup::Progress::Blocked;
    AllBlocked &= IsBlocked;
    AllWaiting &= IsBlocked || Progress == Workgroup::Progress::Polling;
  }
  PollingRounds = AllWaiting ? PollingRounds + 1 : 0;
  return AllBlocked;
}

} // namespace headroom::emulator
