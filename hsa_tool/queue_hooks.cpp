// Puts the tool between a client and each queue that it creates.
#include "hsa_tool/attachment.h"
#include "support/ending.h"
#include "support/fork.h"
#include "support/message.h"

using namespace llvm;

namespace headroom::hsa_tool {

static void finishTiming() {
  std::scoped_lock Lock(Attached->Mutex);
  for (std::unique_ptr<Queue> &Each : make_second_range(Attached->Queues))
    Each->finishTiming();
  // A mistyped pattern may be the very cause of a failure.
  Attached->Shared->warnAboutUnusedPatterns();
}

void finish() {
  if (!Attached || !Attached->Shared || wasForked() || Attached->HasFinished.test_and_set())
    return;
  yieldToEnding();
  finishTiming();
  if (Summary *Totals = Attached->Shared->Totals.get()) {
    flushStdoutIfFree();
    tellUser(Totals->describe());
  }
}

static Tool &startedTool() {
  std::call_once(Attached->Started, [] {
    explainInternalFailures();
    watchForFork();
    if (Error Failure =
            Tool::create(Attached->Hsa, Attached->IsSoftware).moveInto(Attached->Shared))
      endProcess(toMessage(std::move(Failure)));
    // By now the client has started, so this runs before the client's own handlers.
    std::atexit(finish);
  });
  return *Attached->Shared;
}

static hsa_status_t createQueue(hsa_agent_t Agent, uint32_t Size, hsa_queue_type32_t Type,
                                void (*Callback)(hsa_status_t, hsa_queue_t *, void *),
                                void *Context, uint32_t PrivateHint, uint32_t GroupHint,
                                hsa_queue_t **Out) {
  Attachment &All = *Attached;
  Device *Owner = Context == KeepsOwnStacks || !Out ? nullptr : startedTool().findDevice(Agent);
  if (!Owner)
    return All.Core.hsa_queue_create_fn(Agent, Size, Type, Callback, Context, PrivateHint,
                                        GroupHint, Out);

  std::scoped_lock Lock(All.Mutex);
  bool IsCooperative = Type == HSA_QUEUE_TYPE_COOPERATIVE;
  if (IsCooperative && All.CooperativeQueues.contains(Owner)) {
    *Out = All.CooperativeQueues[Owner];
    return HSA_STATUS_SUCCESS;
  }
  auto Made = std::make_unique<Queue>(*All.Shared, All.Known, *Owner, All.QueuesMade++,
                                      Queue::ErrorHandler{Callback, Context}, finishTiming);
  hsa_status_t Status = All.Amd.hsa_amd_queue_intercept_create_fn(
      Agent, Size, Type, Queue::onError, Made.get(), PrivateHint, GroupHint, Out);
  if (Status)
    return Status;
  Status = All.Amd.hsa_amd_queue_intercept_register_fn(*Out, Queue::onPackets, Made.get());
  if (!Status && All.Shared->timesKernels())
    Status = All.Hsa.hsa_amd_profiling_set_profiler_enabled(*Out, 1);
  if (All.Hsa.Diagnostics)
    All.Hsa.Diagnostics->ObserveQueue(*Out, Queue::onKernelEnd, Made.get());
  if (IsCooperative)
    All.CooperativeQueues[Owner] = *Out;
  All.Queues[*Out] = std::move(Made);
  return Status;
}

static hsa_status_t destroyQueue(hsa_queue_t *Handle) {
  Attachment &All = *Attached;
  std::unique_lock Lock(All.Mutex);
  if (is_contained(make_second_range(All.CooperativeQueues), Handle))
    return HSA_STATUS_SUCCESS;
  auto Taken = All.Queues.extract(Handle);
  Lock.unlock();
  if (Taken)
    Taken.mapped()->finishTiming();
  return All.Core.hsa_queue_destroy_fn(Handle);
}

void hookQueues(CoreApiTable &Core) {
  Core.hsa_queue_create_fn = createQueue;
  Core.hsa_queue_destroy_fn = destroyQueue;
}

} // namespace headroom::hsa_tool
