#include "plugin/api/fault_monitor.h"

#include "launch/fault_text.h"
#include "launch/overflow_text.h"
#include "plugin/api/failure.h"
#include "plugin/report/notes.h"
#include "support/host_limits.h"
#include "support/message.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom::plugin {

static constexpr StringLiteral CopyHint =
    "\n  look for an omp_target_memcpy past the end of an allocation, or on freed memory";
static constexpr StringLiteral SoftwareHint =
    "\n  for the line and the cause, build with -g and run with HEADROOM_GPU=software";

static std::deque<Device> *MonitoredDevices = nullptr;
static omp::HostHooks Hooks;

/// A line that names the mapped variable at or before Address, or nothing.
static std::string nameMemory(const Device &Owner, uint64_t Address) {
  auto Id = find_if(*MonitoredDevices, [&](const Device &Each) { return &Each == &Owner; }) -
            MonitoredDevices->begin();
  std::string Line = Hooks.DescribeMemory ? Hooks.DescribeMemory(Id, Address) : "";
  return Line.empty() ? "" : "\n  " + Line;
}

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

/// A kernel can stop only by a trap, which is no failure then.
static void exitIfRequested(const Device &Owner) {
  if (std::optional<int> Status = Owner.output() ? Owner.output()->requestedExit() : std::nullopt)
    exitForKernel(*Status);
}

void onQueueError(hsa_status_t Status, hsa_queue_t *Source, void * /*Context*/) {
  forEachQueue([&](Device &Owner, Queue &Ring) {
    if (Ring.handle() != Source)
      return;
    exitIfRequested(Owner);
    std::vector<Launch> InFlight;
    collectInFlight(Ring, InFlight);
    for (const Launch &Each : InFlight)
      if (std::optional<std::string> Stopped = explainGuardedOverflow(Each))
        fail(*Stopped);
    std::string Place =
        " on " + Owner.name().describe() + ": " + Owner.platform().Hsa.describe(Status);
    if (Status == HSA_STATUS_ERROR_OUT_OF_RESOURCES)
      fail("no scratch memory for a kernel's stacks" + Place + listScratchDemands(InFlight) +
           explainAnyHostLimit());
    bool HasTrapped = Status == HSA_STATUS_ERROR_EXCEPTION && !InFlight.empty();
    fail("queue error" + Place + listSuspects(InFlight),
         HasTrapped ? InFlight.front().Kernel->ExplainTrap : nullptr);
  });
}

void onForeignQueueError(hsa_status_t Status, hsa_queue_t * /*Source*/, void * /*Context*/) {
  fail("error in the queue of an interop object: " +
       MonitoredDevices->front().platform().Hsa.describe(Status) +
       "\n  check the packets that the program has written to it");
}

static std::string explainMemoryFault(const hsa_amd_gpu_memory_fault_info_t &Fault,
                                      const Device &Owner, ArrayRef<Launch> InFlight) {
  return formatv("memory fault on {0} at address {1:x}: {2}{3}{4}{5}", Owner.name().describe(),
                 Fault.virtual_address, describeFaultReasons(Fault.fault_reason_mask),
                 nameMemory(Owner, Fault.virtual_address),
                 InFlight.empty() ? CopyHint : SoftwareHint, listSuspects(InFlight));
}

static std::string explainReset(const hsa_amd_gpu_hw_exception_info_t &Reset, const Device &Owner,
                                ArrayRef<Launch> InFlight) {
  bool IsEcc = Reset.reset_cause == HSA_AMD_HW_EXCEPTION_CAUSE_ECC;
  return formatv(
      "{0} was reset after {1}, and its memory is lost{2}\n  {3}", Owner.name().describe(),
      IsEcc ? "an uncorrectable memory error" : "a hang", listInFlight(InFlight),
      IsEcc ? "this is a fault of the card: run again, and if it recurs have the card checked"
            : "look for a kernel that never ends, here or in another process on this GPU; dmesg "
              "has the driver's account");
}

static hsa_status_t onSystemEvent(const hsa_amd_event_t *Event, void * /*Context*/) {
  bool IsReset = Event->event_type == HSA_AMD_GPU_HW_EXCEPTION_EVENT;
  if (!IsReset && Event->event_type != HSA_AMD_GPU_MEMORY_FAULT_EVENT)
    return HSA_STATUS_ERROR;
  hsa_agent_t Agent = IsReset ? Event->hw_exception.agent : Event->memory_fault.agent;
  auto Owner = find_if(*MonitoredDevices,
                       [&](const Device &Each) { return Each.gpu().Agent.handle == Agent.handle; });
  if (Owner == MonitoredDevices->end())
    return HSA_STATUS_ERROR;

  std::vector<Launch> InFlight;
  for (Queue *Ring : Owner->queues())
    collectInFlight(*Ring, InFlight);
  fail(IsReset ? explainReset(Event->hw_exception, *Owner, InFlight)
               : explainMemoryFault(Event->memory_fault, *Owner, InFlight),
       IsReset || InFlight.empty() ? nullptr : InFlight.front().Kernel->ExplainTrap);
}

static void onKernelEnd(const diagnostics::KernelReport &Report, void * /*Context*/) {
  bool HasFailed = Report.Failure || Report.Refusal;
  if (!HasFailed && !describesLaunches())
    return;
  forEachQueue([&](Device &Owner, Queue &Ring) {
    if (Ring.handle() != Report.Queue)
      return;
    Launch Ended = Ring.launchAt(Report.PacketId);
    if (!HasFailed)
      return tellUser(describeKernelRun(Ended, Report));
    exitIfRequested(Owner);
    bool MayLackHeap =
        Report.Failure && (Report.Failure->Kind == diagnostics::FaultKind::Trap ||
                           Report.Failure->Where.Kind == diagnostics::AddressKind::Null);
    bool IsOverrun =
        Report.Failure && Report.Failure->Where.Kind == diagnostics::AddressKind::OutOfBounds;
    std::string Variable = IsOverrun ? nameMemory(Owner, Report.Failure->Where.Begin) : "";
    fail(explainKernelFailure(Ended, Report, Variable),
         MayLackHeap ? Ended.Kernel->ExplainTrap : nullptr);
  });
}

Error monitorFaults(const hsa::Api &Hsa, std::deque<Device> &Devices, const omp::HostHooks &Host) {
  Hooks = Host;
  MonitoredDevices = &Devices;
  if (Hsa.Diagnostics)
    Hsa.Diagnostics->ObserveKernels(onKernelEnd, nullptr);
  return Hsa.check(Hsa.hsa_amd_register_system_event_handler(onSystemEvent, nullptr),
                   "watch for memory faults");
}

} // namespace headroom::plugin
