// Copies and fills.
#include "soft_hsa/api/entry.h"
#include "soft_hsa/copy.h"

namespace headroom::soft_hsa::api {

hsa_status_t hsa_memory_copy(void *Destination, const void *Source, size_t Size) {
  REQUIRE_RUNTIME();
  if (!Destination || !Source)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Copy Job{Runtime->cpu(), addressOf(Destination), addressOf(Source), Size};
  return copyNow(Runtime->Memory, Job) ? HSA_STATUS_ERROR_INVALID_ALLOCATION : HSA_STATUS_SUCCESS;
}

static hsa_status_t startCopy(System &Runtime, const Agent *To, const Agent *From,
                              const Rows &Block, uint32_t DependencyCount,
                              const hsa_signal_t *Dependencies, hsa_signal_t CompletionSignal) {
  if ((DependencyCount == 0) != (Dependencies == nullptr))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!To || !From)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  auto IsNull = [](hsa_signal_t Handle) { return !Handle.handle; };
  if (IsNull(CompletionSignal) ||
      llvm::any_of(llvm::ArrayRef(Dependencies, DependencyCount), IsNull))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  SignalList Awaited;
  for (hsa_signal_t Handle : llvm::ArrayRef(Dependencies, DependencyCount))
    Awaited.push_back(Signal::from(Handle));
  Signal *Completion = Signal::from(CompletionSignal);
  if (!Completion || llvm::is_contained(Awaited, nullptr))
    return HSA_STATUS_ERROR_INVALID_SIGNAL;

  // As on ROCr, an empty copy never completes its signal.
  if (Block.Size && Block.Height && Block.Depth)
    copyLater(Runtime, *To, *From, Block, std::move(Awaited), *Completion);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void *Destination, hsa_agent_t To, const void *Source,
                                       hsa_agent_t From, size_t Size, uint32_t DependencyCount,
                                       const hsa_signal_t *Dependencies, hsa_signal_t Completion) {
  REQUIRE_RUNTIME();
  if (!Destination || !Source)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return startCopy(*Runtime, Runtime->findAgent(To.handle), Runtime->findAgent(From.handle),
                   {{addressOf(Destination)}, {addressOf(Source)}, Size}, DependencyCount,
                   Dependencies, Completion);
}

/// Each direction has one engine, which is always free to take more.
hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t To, hsa_agent_t From, uint32_t *Out) {
  REQUIRE_RUNTIME();
  if (!Runtime->findAgent(To.handle) || !Runtime->findAgent(From.handle))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  return Out ? answer<uint32_t>(Out, HSA_AMD_SDMA_ENGINE_0) : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_amd_memory_async_copy_on_engine(void *Destination, hsa_agent_t To,
                                                 const void *Source, hsa_agent_t From, size_t Size,
                                                 uint32_t DependencyCount,
                                                 const hsa_signal_t *Dependencies,
                                                 hsa_signal_t Completion,
                                                 hsa_amd_sdma_engine_id_t Engine, bool /*Forced*/) {
  if (Engine != HSA_AMD_SDMA_ENGINE_0)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return api::hsa_amd_memory_async_copy(Destination, To, Source, From, Size, DependencyCount,
                                        Dependencies, Completion);
}

hsa_status_t hsa_amd_memory_async_copy_rect(
    const hsa_pitched_ptr_t *Destination, const hsa_dim3_t *DestinationOffset,
    const hsa_pitched_ptr_t *Source, const hsa_dim3_t *SourceOffset, const hsa_dim3_t *Range,
    hsa_agent_t Engine, hsa_amd_copy_direction_t Direction, uint32_t DependencyCount,
    const hsa_signal_t *Dependencies, hsa_signal_t Completion) {
  REQUIRE_RUNTIME();
  if (!Destination || !DestinationOffset || !Source || !SourceOffset || !Range ||
      Direction == hsaHostToHost)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const Agent *Gpu = Runtime->findAgent(Engine.handle);
  if (!Gpu || !Gpu->isGpu())
    return HSA_STATUS_ERROR_INVALID_AGENT;
  auto SideOf = [](const hsa_pitched_ptr_t &Whole, const hsa_dim3_t &Offset) {
    return Rows::Side{addressOf(Whole.base) + Offset.x + Offset.y * Whole.pitch +
                          Offset.z * Whole.slice,
                      Whole.pitch, Whole.slice};
  };
  Rows Block{SideOf(*Destination, *DestinationOffset), SideOf(*Source, *SourceOffset), Range->x,
             Range->y, Range->z};
  bool IsInward = Direction == hsaHostToDevice;
  return startCopy(*Runtime, IsInward ? Gpu : &Runtime->cpu(), IsInward ? &Runtime->cpu() : Gpu,
                   Block, DependencyCount, Dependencies, Completion);
}

hsa_status_t hsa_amd_memory_fill(void *Pointer, uint32_t Word, size_t Count) {
  REQUIRE_RUNTIME();
  if (!Pointer || addressOf(Pointer) % sizeof(Word) != 0)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return Count == 0 || fillNow(*Runtime, addressOf(Pointer), Word, Count)
             ? HSA_STATUS_SUCCESS
             : HSA_STATUS_ERROR_INVALID_ALLOCATION;
}

hsa_status_t hsa_amd_profiling_async_copy_enable(bool Enable) {
  REQUIRE_RUNTIME();
  Runtime->ProfileCopies = Enable;
  return HSA_STATUS_SUCCESS;
}

} // namespace headroom::soft_hsa::api
