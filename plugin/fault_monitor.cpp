#include "plugin/fault_monitor.h"

#include "plugin/fault_text.h"
#include "plugin/module.h"
#include "plugin/report.h"

#include "llvm/Support/FormatVariadic.h"

#include <thread>

using namespace llvm;

namespace headroom::plugin {

static constexpr StringLiteral CopyHint =
    "\n  look for an omp_target_memcpy past the end of an allocation, or on freed memory";
static constexpr StringLiteral SoftwareHint =
    "\n  for the line and the cause, build with -g and run with HEADROOM_GPU=software";

static std::deque<Device> *MonitoredDevices = nullptr;

/// Calls Visit for each queue of each device.
static void forEachQueue(function_ref<void(Device &, Queue &)> Visit) {
  for (Device &Owner : *MonitoredDevices)
    for (Queue *Ring : Owner.queues())
      Visit(Owner, *Ring);
}

static void collectInFlight(Queue &Ring, std::vector<Launch> &Launches) {
  for (const Queue::Entry &Each : Ring.inFlight())
    Launches.push_back(Each.Launched);
}

/// Trapped is the image whose kernel has trapped, if any: malloc may have done it. Finding that out
/// takes a copy, which a runtime's callback must not wait for, so the report has a thread of its
/// own.
static void failSoon(std::string Message, const Module *Trapped = nullptr) {
  static std::atomic_flag IsFailing;
  if (IsFailing.test_and_set())
    return;
  std::thread([Text = std::move(Message), Trapped] {
    if (Trapped && Trapped->heap())
      if (std::optional<std::string> Exhaustion = Trapped->heap()->explainExhaustion())
        fail(Text + "\n  " + *Exhaustion);
    fail(Text);
  }).detach();
}

void onQueueError(hsa_status_t Status, hsa_queue_t *Source, void * /*Context*/) {
  forEachQueue([&](Device &Owner, Queue &Ring) {
    if (Ring.handle() != Source)
      return;
    std::vector<Launch> InFlight;
    collectInFlight(Ring, InFlight);
    std::string Place = " on " + Owner.describe() + ": " + Owner.platform().Hsa.describe(Status);
    if (Status == HSA_STATUS_ERROR_OUT_OF_RESOURCES)
      failSoon("no scratch memory for a kernel's stacks" + Place + listScratchDemands(InFlight));
    else if (Status == HSA_STATUS_ERROR_EXCEPTION && !InFlight.empty())
      failSoon("queue error" + Place + listSuspects(InFlight), &InFlight.front().Code->module());
    else
      failSoon("queue error" + Place + listSuspects(InFlight));
  });
}

static hsa_status_t onSystemEvent(const hsa_amd_event_t *Event, void * /*Context*/) {
  if (Event->event_type != HSA_AMD_GPU_MEMORY_FAULT_EVENT)
    return HSA_STATUS_ERROR;
  const hsa_amd_gpu_memory_fault_info_t &Fault = Event->memory_fault;
  auto Owner = find_if(*MonitoredDevices, [&](const Device &Each) {
    return Each.gpu().Agent.handle == Fault.agent.handle;
  });
  if (Owner == MonitoredDevices->end())
    return HSA_STATUS_ERROR;

  std::vector<Launch> InFlight;
  for (Queue *Ring : Owner->queues())
    collectInFlight(*Ring, InFlight);
  failSoon(formatv("memory fault on {0} at address {1:x}: {2}{3}{4}", Owner->describe(),
                   Fault.virtual_address, describeFaultReasons(Fault.fault_reason_mask),
                   InFlight.empty() ? CopyHint : SoftwareHint, listSuspects(InFlight)));
  // Anything else would have ROCr abort before the report is out.
  return HSA_STATUS_SUCCESS;
}

static void onKernelEnd(const diagnostics::KernelReport &Report, void * /*Context*/) {
  bool HasFailed = Report.Failure || Report.Refusal;
  if (!HasFailed && !describesLaunches())
    return;
  forEachQueue([&](Device &, Queue &Ring) {
    if (Ring.handle() != Report.Queue)
      return;
    Launch Ended = Ring.launchAt(Report.PacketId);
    if (!HasFailed)
      note(describeKernelRun(Ended, Report));
    else if (Report.Failure && Report.Failure->Kind == diagnostics::FaultKind::Trap)
      failSoon(explainKernelFailure(Ended, Report), &Ended.Code->module());
    else
      failSoon(explainKernelFailure(Ended, Report));
  });
}

static void traceUnfinishedKernels(const Platform &Shared) {
  forEachQueue([&](Device &, Queue &Ring) {
    for (const Queue::Entry &Each : Ring.inFlight())
      Shared.Timeline->addKernel(Each.Launched, Ring.index(), Shared.timeSince(Each.SubmitTime),
                                 /*Finished=*/false);
  });
}

void monitorFaults(const Platform &Shared, std::deque<Device> &Devices) {
  MonitoredDevices = &Devices;
  orFail(Shared.Hsa.check(Shared.Hsa.hsa_amd_register_system_event_handler(onSystemEvent, nullptr),
                          "watch for memory faults"));
  if (Shared.Hsa.Diagnostics)
    Shared.Hsa.Diagnostics->ObserveKernels(onKernelEnd, nullptr);
  if (Shared.Timeline)
    beforeFailure([&Shared] { traceUnfinishedKernels(Shared); });
}

} // namespace headroom::plugin
