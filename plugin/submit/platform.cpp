#include "plugin/submit/platform.h"

using namespace llvm;

namespace headroom::plugin {

Expected<std::unique_ptr<Platform>> Platform::create(const hsa::Api &Hsa, const Settings &Chosen,
                                                     hsa::Agents Agents) {
  std::unique_ptr<Platform> Created(new Platform{Hsa, Chosen, std::move(Agents)});
  if (Error Failure = Hsa.check(
          Hsa.hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &Created->TicksPerSecond),
          "read the rate of HSA's clock"))
    return Failure;
  if (Chosen.Summarizes)
    Created->Totals = std::make_unique<Summary>();
  if (Chosen.TracePath.empty())
    return Created;
  if (Error Failure = Trace::create(Chosen.TracePath).moveInto(Created->Timeline))
    return Failure;
  if (Error Failure = Created->timeAllWork())
    return Failure;
  return Created;
}

Error Platform::timeAllWork() {
  TimesAllWork = true;
  return Hsa.check(Hsa.hsa_amd_profiling_async_copy_enable(true), "time copies");
}

uint64_t Platform::now() const {
  uint64_t Ticks = 0;
  Hsa.hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, &Ticks);
  return Ticks;
}

uint64_t Platform::nanosecondsNow() const {
  return Trace::Span::inNanoseconds(Trace::Span::ofTicks(0, now(), TicksPerSecond).End);
}

Trace::Span Platform::timeSince(uint64_t Ticks) const {
  return Trace::Span::ofTicks(Ticks, now(), TicksPerSecond);
}

Expected<Trace::Span> Platform::kernelTime(const hsa::Gpu &Gpu, hsa_signal_t Signal) const {
  hsa_amd_profiling_dispatch_time_t Time{};
  if (Error Failure = Hsa.check(Hsa.hsa_amd_profiling_get_dispatch_time(Gpu.Agent, Signal, &Time),
                                "read a kernel's time"))
    return Failure;
  return Trace::Span::ofTicks(Time.start, Time.end, TicksPerSecond);
}

Expected<Trace::Span> Platform::copyTime(hsa_signal_t Signal) const {
  hsa_amd_profiling_async_copy_time_t Time{};
  if (Error Failure =
          Hsa.check(Hsa.hsa_amd_profiling_get_async_copy_time(Signal, &Time), "read a copy's time"))
    return Failure;
  return Trace::Span::ofTicks(Time.start, Time.end, TicksPerSecond);
}

} // namespace headroom::plugin
