#include "emulator/dispatch.h"

#include "emulator/interpret/code_cache.h"
#include "emulator/jit/tiering.h"
#include "emulator/machine/global_memory.h"
#include "emulator/worker.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MathExtras.h"

#include <cfenv>
#include <thread>

using namespace llvm;

namespace headroom::emulator {

/// Keeps the fault of the lowest workgroup, so that reports depend little on the host's cores.
static void keepEarlier(std::optional<Fault> &Kept, std::optional<Fault> &&Offered) {
  if (Offered && (!Kept || Offered->Workgroup < Kept->Workgroup))
    Kept = std::move(Offered);
}

static void merge(Outcome &Total, Outcome &&Part) {
  keepEarlier(Total.Failure, std::move(Part.Failure));
  keepEarlier(Total.PaddingLoad, std::move(Part.PaddingLoad));
  append_range(Total.Waves, Part.Waves);
  Total.PeakStack = std::max(Total.PeakStack, Part.PeakStack);
  Total.StackPassedCap |= Part.StackPassedCap;
  Total.WaveInstructions += Part.WaveInstructions;
}

Dispatch::Dispatch(const Launch &Parameters) : Parameters(Parameters) {
  if (Parameters.TimeLimit)
    Created = std::chrono::steady_clock::now();
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
    Workgroups[Dimension] =
        divideCeil(uint64_t{Parameters.Grid[Dimension]}, Parameters.Workgroup[Dimension]);
    WorkgroupCount = SaturatingMultiply<uint64_t>(WorkgroupCount, Workgroups[Dimension]);
  }
}

std::optional<uint32_t> Dispatch::takeSlots(unsigned WaveCount) {
  if (!Parameters.Scratch)
    return 0;
  std::scoped_lock Lock(Mutex);
  if (ReturnedSlots.empty()) {
    if (Parameters.Scratch->Slots - UnusedSlot < WaveCount)
      return std::nullopt;
    return std::exchange(UnusedSlot, UnusedSlot + WaveCount);
  }
  uint32_t First = ReturnedSlots.back();
  ReturnedSlots.pop_back();
  return First;
}

void Dispatch::returnSlots(uint32_t First) {
  if (!Parameters.Scratch)
    return;
  std::scoped_lock Lock(Mutex);
  ReturnedSlots.push_back(First);
}

bool Dispatch::awaitRelease(uint64_t Seen) {
  constexpr std::chrono::microseconds Nap(20);
  std::unique_lock Lock(Mutex);
  auto Own = Blocked.insert(Seen);
  scope_exit Leave([&] { Blocked.erase(Own); });
  while (!Stopped.load(std::memory_order_relaxed) && Parameters.Sync->releases() == Seen) {
    if (Blocked.count(Seen) == Workers)
      return false;
    Lock.unlock();
    std::this_thread::sleep_for(Nap);
    Lock.lock();
  }
  return true;
}

void Dispatch::makeWayForCompiler() {
  constexpr std::chrono::microseconds Nap(200);
  std::unique_lock Lock(Mutex);
  if (Workers < 2 || std::exchange(HasRestingWorker, true))
    return;
  while (NapsLeft > 0 && Workers > 1 && Parameters.Code->tiers().isCompiling() &&
         NextWorkgroup.load(std::memory_order_relaxed) < WorkgroupCount &&
         !Stopped.load(std::memory_order_relaxed)) {
    --NapsLeft;
    Lock.unlock();
    std::this_thread::sleep_for(Nap);
    Lock.lock();
  }
  HasRestingWorker = false;
}

void Dispatch::countStalled(bool IsStalled) {
  std::scoped_lock Lock(Mutex);
  StalledWorkers += IsStalled ? 1 : -1;
}

bool Dispatch::claimStall() {
  std::scoped_lock Lock(Mutex);
  return StalledWorkers == Workers && !std::exchange(HasToldOfStall, true);
}

void Dispatch::releaseThreadState() { Worker::releasePool(); }

void Dispatch::work() {
  // Threads inherit the program's floating-point modes, which -ffast-math alone changes.
  femode_t HostMode;
  fegetmode(&HostMode);
  fesetmode(FE_DFL_MODE);
  scope_exit RestoreMode([&] { fesetmode(&HostMode); });

  std::unique_lock Lock(Mutex);
  ++Workers;
  Lock.unlock();

  WaveSetup Setup(Parameters, Parameters.Code->processor());
  CodeCache &Code = Parameters.Code->code(Setup.laneCount(), Parameters.Watch != nullptr);
  uint64_t Pc = Setup.entryAddress();
  const BasicBlock *Entry = Code.blockAt(Pc - Code.address());

  Outcome Report;
  if (Entry == nullptr) {
    Report.Failure = {.Kind = FaultKind::BadJump, .Pc = Pc, .Address = Pc};
  } else if (StringRef Feature = Setup.unsupportedFeature(); !Feature.empty()) {
    Report.Failure = {
        .Kind = FaultKind::UnsupportedInstruction, .Pc = Pc, .Instruction = Feature.str()};
  } else {
    GlobalMemory Global(*Parameters.Memory);
    Report.Failure = Setup.preloadArguments(Global);
    if (!Report.Failure)
      Worker(*this, {Parameters, Setup, *Entry, Global, Report}).run();
  }

  Lock.lock();
  --Workers;
  merge(Result, std::move(Report));
}

} // namespace headroom::emulator
