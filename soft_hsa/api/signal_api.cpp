// Signals, their handlers, and the times that profiling leaves in them.
#include "soft_hsa/api/entry.h"
#include "soft_hsa/signal.h"
#include "soft_hsa/threads/scheduler.h"

namespace headroom::soft_hsa::api {

/// For the functions that have no status to return.
static Signal &liveSignal(hsa_signal_t Handle) {
  if (Signal *Found = Signal::from(Handle))
    return *Found;
  explainToUser("the HSA client used a signal that is null or destroyed");
  std::abort();
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t Initial, uint32_t ConsumerCount,
                                   const hsa_agent_t *Consumers, uint64_t Attributes,
                                   hsa_signal_t *Out) {
  REQUIRE_RUNTIME();
  if (!Out || (ConsumerCount > 0 && !Consumers))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  auto IsCpu = [&](hsa_agent_t Each) { return Each.handle == Runtime->cpu().handle().handle; };
  bool WakesHost =
      !(Attributes & (HSA_AMD_SIGNAL_AMD_GPU_ONLY | HSA_AMD_SIGNAL_IPC)) &&
      (ConsumerCount == 0 || llvm::any_of(llvm::ArrayRef(Consumers, ConsumerCount), IsCpu));
  *Out = Signal::create(Initial, WakesHost).handle();
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t Initial, uint32_t ConsumerCount,
                               const hsa_agent_t *Consumers, hsa_signal_t *Out) {
  return api::hsa_amd_signal_create(Initial, ConsumerCount, Consumers, 0, Out);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t Handle) {
  REQUIRE_RUNTIME();
  Signal *Found = Signal::from(Handle);
  if (!Found)
    return Handle.handle ? HSA_STATUS_ERROR_INVALID_SIGNAL : HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Found->destroy();
  return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t Handle) {
  hsa_signal_value_t Value = liveSignal(Handle).load();
  if (Value > 0)
    Scheduler::get().poll();
  return Value;
}

void hsa_signal_store_screlease(hsa_signal_t Handle, hsa_signal_value_t Value) {
  liveSignal(Handle).store(Value);
}

void hsa_signal_add_scacq_screl(hsa_signal_t Handle, hsa_signal_value_t Amount) {
  liveSignal(Handle).add(Amount);
}

void hsa_signal_subtract_scacq_screl(hsa_signal_t Handle, hsa_signal_value_t Amount) {
  liveSignal(Handle).add(-Amount);
}

void hsa_signal_and_scacq_screl(hsa_signal_t Handle, hsa_signal_value_t Bits) {
  liveSignal(Handle).update([=](auto Old) { return Old & Bits; });
}

void hsa_signal_or_scacq_screl(hsa_signal_t Handle, hsa_signal_value_t Bits) {
  liveSignal(Handle).update([=](auto Old) { return Old | Bits; });
}

void hsa_signal_xor_scacq_screl(hsa_signal_t Handle, hsa_signal_value_t Bits) {
  liveSignal(Handle).update([=](auto Old) { return Old ^ Bits; });
}

hsa_signal_value_t hsa_signal_exchange_scacq_screl(hsa_signal_t Handle, hsa_signal_value_t Value) {
  return liveSignal(Handle).update([=](auto) { return Value; });
}

hsa_signal_value_t hsa_signal_cas_scacq_screl(hsa_signal_t Handle, hsa_signal_value_t Expected,
                                              hsa_signal_value_t Value) {
  return liveSignal(Handle).update([=](auto Old) { return Old == Expected ? Value : Old; });
}

hsa_status_t hsa_amd_signal_value_pointer(hsa_signal_t Handle, volatile hsa_signal_value_t **Out) {
  REQUIRE_RUNTIME();
  Signal *Found = Signal::from(Handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  if (!Out || Found->wakesHost())
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  *Out = Found->expose();
  return HSA_STATUS_SUCCESS;
}

static Clock::time_point deadlineAfter(uint64_t Timeout) {
  return Timeout > INT64_MAX / 2 ? Clock::time_point::max()
                                 : Clock::now() + std::chrono::nanoseconds(Timeout);
}

/// The hint is ignored: a thread that spun for long would take a core from the kernel it awaits.
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t Handle, hsa_signal_condition_t Comparison,
                                             hsa_signal_value_t Operand, uint64_t Timeout,
                                             hsa_wait_state_t /*Hint*/) {
  return liveSignal(Handle).wait({Comparison, Operand}, deadlineAfter(Timeout));
}

/// It waits for each in turn, briefly.
uint32_t hsa_amd_signal_wait_any(uint32_t Count, hsa_signal_t *Handles,
                                 hsa_signal_condition_t *Comparisons, hsa_signal_value_t *Operands,
                                 uint64_t Timeout, hsa_wait_state_t /*Hint*/,
                                 hsa_signal_value_t *Out) {
  constexpr uint64_t Turn = 100'000;
  Clock::time_point Deadline = deadlineAfter(Timeout);
  do {
    for (uint32_t Index = 0; Index < Count; ++Index) {
      SignalCondition Wanted{Comparisons[Index], Operands[Index]};
      hsa_signal_value_t Seen =
          liveSignal(Handles[Index]).wait(Wanted, deadlineAfter(Index + 1 == Count ? Turn : 0));
      if (!Wanted.holdsFor(Seen))
        continue;
      if (Out)
        *Out = Seen;
      return Index;
    }
  } while (Count > 0 && Clock::now() < Deadline);
  return UINT32_MAX;
}

/// A handler that returns true is armed again.
static void armHandler(Signal &Watched, SignalCondition Wanted, hsa_amd_signal_handler Handler,
                       void *Context) {
  Watched.watch(Wanted, [=, &Watched](hsa_signal_value_t Value) {
    postCallback([=, &Watched] {
      if (Handler(Value, Context))
        armHandler(Watched, Wanted, Handler, Context);
    });
  });
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t Handle, hsa_signal_condition_t Comparison,
                                          hsa_signal_value_t Operand,
                                          hsa_amd_signal_handler Handler, void *Context) {
  REQUIRE_RUNTIME();
  if (!Handler)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Signal *Found = Signal::from(Handle);
  if (!Found || !Found->wakesHost())
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  armHandler(*Found, {Comparison, Operand}, Handler, Context);
  return HSA_STATUS_SUCCESS;
}

template <typename Times> static hsa_status_t answerTimes(hsa_signal_t Handle, Times *Out) {
  if (!Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Signal *Found = Signal::from(Handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_SIGNAL;
  return answer<Times>(Out, {Found->StartTime, Found->EndTime});
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t AgentHandle, hsa_signal_t Handle,
                                                 hsa_amd_profiling_dispatch_time_t *Out) {
  REQUIRE_RUNTIME();
  const Agent *Gpu = Runtime->findAgent(AgentHandle.handle);
  return Gpu && Gpu->isGpu() ? answerTimes(Handle, Out) : HSA_STATUS_ERROR_INVALID_AGENT;
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t Handle,
                                                   hsa_amd_profiling_async_copy_time_t *Out) {
  REQUIRE_RUNTIME();
  return answerTimes(Handle, Out);
}

} // namespace headroom::soft_hsa::api
