#include "plugin/stream.h"

#include "plugin/device.h"
#include "plugin/report.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;

namespace headroom::plugin {

/// At either limit a stream waits for its work, and starts afresh.
static constexpr size_t MostOperations = 256;
static constexpr uint64_t MostStagedBytes = 64 << 20;

static std::string describeCopy(const Stream::Copy &Wanted, const Device &Owner) {
  const void *From = Wanted.Way == Direction::ToDevice ? Wanted.Host.Address : Wanted.From;
  const void *To = Wanted.Way == Direction::FromDevice ? Wanted.Host.Address : Wanted.To;
  return formatv("copy {0} bytes from {1} to {2} on {3}", Wanted.Bytes, From, To, Owner.describe());
}

[[noreturn]] static void failCopy(const Stream::Copy &Wanted, const Device &Owner,
                                  StringRef Cause) {
  fail("cannot " + describeCopy(Wanted, Owner) + ": " + Cause +
       "\n  check that the device's side is live, belongs to this device and is large enough");
}

Stream::Stream(Device &Home) : Owner(Home), Shared(Home.platform()) {}

void Stream::copy(const Copy &Wanted) {
  std::unique_lock Lock = makeRoom();
  hsa_signal_t Dependency = append();
  Operation &Added = Operations[Count - 1];
  Added.Copied = Wanted;
  StagedBytes += Wanted.Host.Staging ? Wanted.Bytes : 0;
  HasDownloads |= Wanted.Way == Direction::FromDevice;

  hsa_agent_t Cpu = Shared.Agents.Cpu.Agent;
  hsa_agent_t Gpu = Owner.gpu().Agent;
  hsa_agent_t Source = Wanted.Way == Direction::ToDevice ? Cpu : Gpu;
  hsa_agent_t Target = Wanted.Way == Direction::ToDevice     ? Gpu
                       : Wanted.Way == Direction::FromDevice ? Cpu
                                                             : Wanted.Peer;
  bool MustWait = Dependency.handle;
  if (hsa_status_t Status = Shared.Hsa.hsa_amd_memory_async_copy(
          Wanted.To, Target, Wanted.From, Source, Wanted.Bytes, MustWait,
          MustWait ? &Dependency : nullptr, Added.Signal))
    failCopy(Wanted, Owner, Shared.Hsa.describe(Status));
}

void Stream::launch(hsa_kernel_dispatch_packet_t Packet, const Launch &Launched) {
  std::unique_lock Lock = makeRoom();
  hsa_signal_t Dependency = append();
  Operation &Added = Operations[Count - 1];
  Packet.completion_signal = Added.Signal;
  Added.Launched = Launched;
  Added.Arguments = Packet.kernarg_address;
  Added.Ring = &Owner.claimQueue();
  Added.PacketId = Added.Ring->submit(Packet, Dependency, Launched);
}

bool Stream::willWrite(const void *Address, uint64_t Bytes) {
  auto *Begin = static_cast<const char *>(Address);
  return HasDownloads && any_of(ArrayRef(Operations).take_front(Count), [&](const Operation &Each) {
           auto *Written = static_cast<const char *>(Each.Copied.Host.Address);
           return Each.Copied.Way == Direction::FromDevice && Written < Begin + Bytes &&
                  Begin < Written + Each.Copied.Bytes;
         });
}

void Stream::finish() {
  if (Count)
    waitFor(Count - 1);
  recycle();
}

bool Stream::tryFinish() {
  if (Count && Shared.Hsa.hsa_signal_load_scacquire(Operations[Count - 1].Signal) != 0) {
    failIfCopyFailed(Count - 1);
    return false;
  }
  recycle();
  return true;
}

void Stream::finishThrough(uint64_t Mark) {
  if (Retired.load(std::memory_order_acquire) >= Mark)
    return;
  // The lock keeps the stream's user from arming the signal again before this has seen it complete.
  std::scoped_lock Lock(Mutex);
  if (Retired.load(std::memory_order_relaxed) >= Mark)
    return;
  waitFor(Mark - First - 1);
  retireThrough(Mark);
}

std::unique_lock<std::mutex> Stream::makeRoom() {
  if (Count == MostOperations || StagedBytes >= MostStagedBytes)
    finish();
  return std::unique_lock(Mutex);
}

hsa_signal_t Stream::append() {
  if (Count == Operations.size()) {
    hsa_signal_t &Signal = Operations.emplace_back().Signal;
    orFail(
        Shared.Hsa.check(Shared.Hsa.hsa_signal_create(0, 0, nullptr, &Signal), "create a signal"));
  }
  bool IsBehindWork = Retired.load(std::memory_order_relaxed) < mark();
  hsa_signal_t Dependency = IsBehindWork ? Operations[Count - 1].Signal : hsa_signal_t{};
  Operation &Added = Operations[Count++];
  Added = {.Signal = Added.Signal};
  // Relaxed, as the packet or copy that names the signal is published after it.
  Shared.Hsa.hsa_signal_store_relaxed(Added.Signal, 1);
  return Dependency;
}

bool Stream::completesWithin(size_t Index, uint64_t Microseconds, hsa_wait_state_t Manner) {
  hsa_signal_t Signal = Operations[Index].Signal;
  uint64_t Ticks = Microseconds * Shared.TicksPerSecond / 1'000'000;
  return Shared.Hsa.hsa_signal_wait_scacquire(Signal, HSA_SIGNAL_CONDITION_LT, 1, Ticks, Manner) ==
         0;
}

void Stream::waitFor(size_t Index) {
  if (uint64_t Spin = Shared.Chosen.BusyWaitMicroseconds;
      Spin && completesWithin(Index, Spin, HSA_WAIT_STATE_ACTIVE))
    return;
  // The wait looks up now and then: what follows a failed copy never starts, and a long kernel's
  // output should not have to wait for its end.
  while (!completesWithin(Index, 100'000, HSA_WAIT_STATE_BLOCKED)) {
    failIfCopyFailed(Index);
    Shared.drainOutput();
  }
}

void Stream::failIfCopyFailed(size_t Index) {
  for (const Operation &Each : ArrayRef(Operations).take_front(Index + 1))
    if (Each.Copied.Bytes && Shared.Hsa.hsa_signal_load_relaxed(Each.Signal) < 0)
      failCopy(Each.Copied, Owner, "the copy engine reported an error");
}

void Stream::retireThrough(uint64_t Mark) {
  for (uint64_t Next = Retired.load(std::memory_order_relaxed); Next < Mark; ++Next)
    retire(Operations[Next - First]);
  Shared.drainOutput();
  Retired.store(Mark, std::memory_order_release);
}

void Stream::retire(const Operation &Done) {
  if (Done.Ring) {
    if (Shared.Timeline)
      Shared.Timeline->addKernel(Done.Launched, Done.Ring->index(),
                                 Shared.kernelTime(Owner.gpu(), Done.Signal), /*Finished=*/true);
    Done.Ring->retire(Done.PacketId);
    Shared.KernargMemory.release(Done.Arguments);
    return;
  }

  const Copy &Copied = Done.Copied;
  if (Shared.Timeline)
    Shared.Timeline->addCopy(Owner.number(), Copied.Way, Copied.Bytes,
                             Shared.copyTime(Done.Signal));
  if (Copied.Host.Staging && Copied.Way == Direction::FromDevice)
    std::memcpy(Copied.Host.Address, Copied.Host.Staging, Copied.Bytes);
  if (Copied.Host.Staging)
    Shared.StagingMemory.release(Copied.Host.Staging);
  if (Copied.Host.IsPinned)
    Shared.Pinned.release(Copied.Host.Address);
}

void Stream::recycle() {
  std::scoped_lock Lock(Mutex);
  retireThrough(mark());
  First = mark();
  Count = 0;
  StagedBytes = 0;
  HasDownloads = false;
}

} // namespace headroom::plugin
