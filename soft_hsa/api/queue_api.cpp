// Queues and their indices.
#include "soft_hsa/api/entry.h"
#include "soft_hsa/intercepted_queue.h"

namespace headroom::soft_hsa::api {

hsa_status_t hsa_queue_create(hsa_agent_t Handle, uint32_t Size, hsa_queue_type32_t Type,
                              void (*Callback)(hsa_status_t, hsa_queue_t *, void *), void *Context,
                              uint32_t PrivateSegmentHint, uint32_t /*GroupSegmentHint*/,
                              hsa_queue_t **Out) {
  constexpr uint32_t MaxPrivateSegmentHint = 262128;
  REQUIRE_RUNTIME();
  if (!Out || !llvm::isPowerOf2_32(Size) || Type > HSA_QUEUE_TYPE_COOPERATIVE)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const Agent *Gpu = Runtime->findAgent(Handle.handle);
  if (!Gpu)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!Gpu->isGpu())
    return HSA_STATUS_ERROR_INVALID_QUEUE_CREATION;
  if (Size < MinQueueSize)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (Runtime->Wanted.Inject.NoQueues || Size > MaxQueueSize ||
      (PrivateSegmentHint > MaxPrivateSegmentHint && PrivateSegmentHint != UINT32_MAX))
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;

  std::shared_ptr<Queue> Fresh = Queue::create(*Runtime, *Gpu, Size, Type, {Callback, Context});
  if (!Fresh)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  *Out = Fresh->ring();
  Runtime->Queues.add(addressOf(*Out), std::move(Fresh));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *Ring) {
  REQUIRE_RUNTIME();
  if (!Ring)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return Runtime->closeQueue(addressOf(Ring)) ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_QUEUE;
}

hsa_status_t hsa_amd_queue_intercept_create(hsa_agent_t Gpu, uint32_t Size, hsa_queue_type32_t Type,
                                            void (*Callback)(hsa_status_t, hsa_queue_t *, void *),
                                            void *Context, uint32_t PrivateSegmentHint,
                                            uint32_t GroupSegmentHint, hsa_queue_t **Out) {
  REQUIRE_RUNTIME();
  if (hsa_status_t Status = api::hsa_queue_create(Gpu, Size, Type, Callback, Context,
                                                  PrivateSegmentHint, GroupSegmentHint, Out))
    return Status;
  std::shared_ptr<Queue> Real = Runtime->Queues.take(addressOf(*Out));
  auto Front = std::make_shared<InterceptedQueue>(Real);
  *Out = Front->ring();
  Runtime->Queues.add(addressOf(*Out), std::move(Real));
  Runtime->InterceptedQueues.add(addressOf(*Out), std::move(Front));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_queue_intercept_register(hsa_queue_t *Ring,
                                              hsa_amd_queue_intercept_handler Handler,
                                              void *Context) {
  REQUIRE_RUNTIME();
  if (!Handler)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::shared_ptr<InterceptedQueue> Found = Runtime->InterceptedQueues.find(addressOf(Ring));
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_QUEUE;
  Found->addHandler(Handler, Context);
  return HSA_STATUS_SUCCESS;
}

/// A priority promises no order, and changes none here.
hsa_status_t hsa_amd_queue_set_priority(hsa_queue_t *Ring, hsa_amd_queue_priority_t Priority) {
  REQUIRE_RUNTIME();
  if (!Runtime->Queues.find(addressOf(Ring)))
    return HSA_STATUS_ERROR_INVALID_QUEUE;
  return Priority > HSA_AMD_QUEUE_PRIORITY_HIGH ? HSA_STATUS_ERROR_INVALID_ARGUMENT
                                                : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t *Ring, int Enable) {
  REQUIRE_RUNTIME();
  std::shared_ptr<Queue> Found = Runtime->Queues.find(addressOf(Ring));
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_QUEUE;
  Found->Profiling = Enable != 0;
  return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *Ring) {
  uint64_t Index = readIndex(Ring);
  // A producer that finds the ring full is waiting for us.
  if (writeIndex(Ring) - Index >= Ring->size)
    Scheduler::get().poll();
  return Index;
}

uint64_t hsa_queue_load_write_index_scacquire(const hsa_queue_t *Ring) { return writeIndex(Ring); }

void hsa_queue_store_write_index_screlease(const hsa_queue_t *Ring, uint64_t Index) {
  writeIndex(Ring) = Index;
}

uint64_t hsa_queue_add_write_index_scacq_screl(const hsa_queue_t *Ring, uint64_t Count) {
  return writeIndex(Ring).fetch_add(Count);
}

uint64_t hsa_queue_cas_write_index_scacq_screl(const hsa_queue_t *Ring, uint64_t Expected,
                                               uint64_t Index) {
  writeIndex(Ring).compare_exchange_strong(Expected, Index);
  return Expected;
}

} // namespace headroom::soft_hsa::api
