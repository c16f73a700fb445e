#include "hsa_tool/stopwatch.h"

using namespace llvm;

namespace headroom::hsa_tool {

static Packet markAfterEarlierWork(hsa_signal_t Done) {
  hsa_barrier_and_packet_t Barrier{};
  Barrier.header = HSA_PACKET_TYPE_BARRIER_AND | 1 << HSA_PACKET_HEADER_BARRIER;
  Barrier.completion_signal = Done;
  return bit_cast<Packet>(Barrier);
}

Stopwatch::~Stopwatch() {
  for (hsa_signal_t Each : AllSignals)
    Shared.Hsa.hsa_signal_destroy(Each);
}

uint64_t Stopwatch::now() const {
  uint64_t Ticks = 0;
  Shared.Hsa.hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, &Ticks);
  return Ticks;
}

Expected<std::array<Packet, 3>> Stopwatch::bracket(const Packet &Sent, uint64_t PacketId,
                                                   std::shared_ptr<Kernel> Code,
                                                   const Launch &Planned) {
  const hsa::Api &Hsa = Shared.Hsa;
  std::scoped_lock Lock(Mutex);
  recordEnded(/*Patience=*/0);
  Run Added{std::move(Code), Planned, PacketId, now()};
  for (hsa_signal_t &Mark : Added.Marks) {
    if (FreeSignals.empty()) {
      // Nothing sleeps on these, so they take none of the driver's few events.
      if (Error Failure = Hsa.check(
              Hsa.hsa_amd_signal_create(1, 0, nullptr, HSA_AMD_SIGNAL_AMD_GPU_ONLY, &Mark),
              "create a signal to time a kernel"))
        return Failure;
      AllSignals.push_back(Mark);
      continue;
    }
    Mark = FreeSignals.back();
    FreeSignals.pop_back();
    Hsa.hsa_signal_store_relaxed(Mark, 1);
  }
  auto [Before, After] = Running.emplace_back(std::move(Added)).Marks;
  return std::array{markAfterEarlierWork(Before), Sent, markAfterEarlierWork(After)};
}

void Stopwatch::recordEnded(uint64_t Patience) {
  const hsa::Api &Hsa = Shared.Hsa;
  auto HasEnded = [&](hsa_signal_t Mark) {
    return (Patience ? Hsa.hsa_signal_wait_scacquire(Mark, HSA_SIGNAL_CONDITION_EQ, 0, Patience,
                                                     HSA_WAIT_STATE_BLOCKED)
                     : Hsa.hsa_signal_load_scacquire(Mark)) == 0;
  };
  for (; !Running.empty() && HasEnded(Running.front().Marks[1]); Running.pop_front()) {
    const Run &Ended = Running.front();
    std::array<hsa_amd_profiling_dispatch_time_t, 2> Times{};
    for (auto [Mark, Time] : zip_equal(Ended.Marks, Times))
      Hsa.hsa_amd_profiling_get_dispatch_time(Owner.Site.Gpu.Agent, Mark, &Time);
    auto Time = Trace::Span::ofTicks(Times[0].end, Times[1].end, Shared.TicksPerSecond);
    if (Shared.Timeline)
      Shared.Timeline->addKernel(Ended.Launched, {QueueIndex, Ended.PacketId}, Time,
                                 /*Finished=*/true);
    if (Shared.Totals)
      Shared.Totals->add(Ended.Launched, Time.End - Time.Begin);
    append_range(FreeSignals, Ended.Marks);
  }
}

void Stopwatch::finish() {
  std::scoped_lock Lock(Mutex);
  // The client hears of a kernel's end before the barrier behind it has run.
  recordEnded(Shared.TicksPerSecond / 4);
  for (; !Running.empty(); Running.pop_front())
    if (const Run &Open = Running.front(); Shared.Timeline)
      Shared.Timeline->addKernel(
          Open.Launched, {QueueIndex, Open.PacketId},
          Trace::Span::ofTicks(Open.SubmitTime, now(), Shared.TicksPerSecond),
          /*Finished=*/false);
}

} // namespace headroom::hsa_tool
