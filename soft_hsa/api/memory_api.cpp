// Pools, allocations, access and pinning.
#include "soft_hsa/api/entry.h"

namespace headroom::soft_hsa::api {

/// Nothing if a handle is no agent's.
static std::optional<GpuSet> gpusAmong(System &Runtime, llvm::ArrayRef<hsa_agent_t> Handles) {
  GpuSet Gpus = 0;
  for (hsa_agent_t Handle : Handles) {
    const Agent *Found = Runtime.findAgent(Handle.handle);
    if (!Found)
      return std::nullopt;
    Gpus |= Found->bit();
  }
  return Gpus;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t Handle, hsa_status_t (*Callback)(hsa_amd_memory_pool_t, void *), void *Context) {
  REQUIRE_RUNTIME();
  const Agent *Owner = Runtime->findAgent(Handle.handle);
  if (!Owner)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!Callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  for (const Pool &Each : Owner->Pools)
    if (hsa_status_t Status = Callback(Each.handle(), Context))
      return Status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t Handle,
                                          hsa_amd_memory_pool_info_t Attribute, void *Out) {
  REQUIRE_RUNTIME();
  const Pool *Found = Runtime->findPool(Handle);
  if (!Found)
    return InvalidMemoryPool;
  if (!Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;

  bool IsGlobal = Found->Segment == HSA_AMD_SEGMENT_GLOBAL;
  switch (Attribute) {
  case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
    return answer<hsa_amd_segment_t>(Out, Found->Segment);
  case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
    return answer<uint32_t>(Out, Found->Flags);
  case HSA_AMD_MEMORY_POOL_INFO_SIZE:
    return answer<size_t>(Out, Found->Size);
  case HSA_AMD_MEMORY_POOL_INFO_ALLOC_MAX_SIZE:
    return answer<size_t>(Out, IsGlobal ? Found->Size : 0);
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
    return answer<bool>(Out, IsGlobal);
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_REC_GRANULE:
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT:
    return answer<size_t>(Out, IsGlobal ? PageSize : 0);
  case HSA_AMD_MEMORY_POOL_INFO_ACCESSIBLE_BY_ALL:
    return answer<bool>(Out, !Found->Owner->isGpu());
  default:
    return lacksAttribute("the pool", Attribute,
                          HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_REC_GRANULE);
  }
}

static hsa_amd_memory_pool_access_t accessOf(const Agent &Accessor, const Pool &Target) {
  if (&Accessor == Target.Owner)
    return HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT;
  if (Target.Segment == HSA_AMD_SEGMENT_GLOBAL && (Accessor.isGpu() || Target.Owner->hasXnack()))
    return HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT;
  return HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

/// Neither latency nor bandwidth is modelled.
static hsa_amd_memory_pool_link_info_t linkBetween(const Agent &Accessor, const Agent &Owner) {
  hsa_amd_memory_pool_link_info_t Link{};
  Link.link_type = HSA_AMD_LINK_INFO_TYPE_PCIE;
  Link.atomic_support_32bit = Link.atomic_support_64bit = Accessor.HasHostAtomics || Owner.isGpu();
  Link.coherent_support = true;
  return Link;
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t AgentHandle,
                                                hsa_amd_memory_pool_t PoolHandle,
                                                hsa_amd_agent_memory_pool_info_t Attribute,
                                                void *Out) {
  REQUIRE_RUNTIME();
  const Agent *Accessor = Runtime->findAgent(AgentHandle.handle);
  if (!Accessor)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  const Pool *Found = Runtime->findPool(PoolHandle);
  if (!Found)
    return InvalidMemoryPool;
  if (!Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;

  hsa_amd_memory_pool_access_t Access = accessOf(*Accessor, *Found);
  bool HasLink = Access == HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT;
  switch (Attribute) {
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS:
    return answer<hsa_amd_memory_pool_access_t>(Out, Access);
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS:
    return answer<uint32_t>(Out, HasLink);
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO:
    return answer<hsa_amd_memory_pool_link_info_t>(
        Out, HasLink ? linkBetween(*Accessor, *Found->Owner) : hsa_amd_memory_pool_link_info_t{});
  }
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t Handle, size_t Size,
                                          uint32_t /*Flags*/, void **Out) {
  REQUIRE_RUNTIME();
  if (Size == 0 || !Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const Pool *Source = Runtime->findPool(Handle);
  if (!Source)
    return InvalidMemoryPool;
  uint64_t Address = 0;
  if (hsa_status_t Status = Runtime->Memory.allocate(*Source, Size, Address))
    return Status;
  return answer<uint64_t>(Out, Address);
}

hsa_status_t hsa_amd_memory_pool_free(void *Pointer) {
  REQUIRE_RUNTIME();
  return Pointer ? Runtime->Memory.free(addressOf(Pointer)) : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t Count, const hsa_agent_t *Agents,
                                         const uint32_t *Flags, const void *Pointer) {
  REQUIRE_RUNTIME();
  if (Count == 0 || !Agents || Flags || !Pointer)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::optional<GpuSet> Gpus = gpusAmong(*Runtime, {Agents, Count});
  return Gpus ? Runtime->Memory.allow(addressOf(Pointer), *Gpus) : HSA_STATUS_ERROR_INVALID_AGENT;
}

hsa_status_t hsa_amd_memory_lock(void *Host, size_t Size, hsa_agent_t *Agents, int Count,
                                 void **Out) {
  REQUIRE_RUNTIME();
  if (Size == 0 || !Host || !Out || Count < 0 || (Agents == nullptr) != (Count == 0))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::optional<GpuSet> Gpus = Agents ? gpusAmong(*Runtime, {Agents, Agents + Count}) : AllGpus;
  if (!Gpus)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  uint64_t Address = 0;
  if (hsa_status_t Status = Runtime->Memory.pin(Runtime->cpu(), Host, Size, *Gpus, Address))
    return Status;
  return answer<uint64_t>(Out, Address);
}

hsa_status_t hsa_amd_memory_lock_to_pool(void *Host, size_t Size, hsa_agent_t *Agents, int Count,
                                         hsa_amd_memory_pool_t Handle, uint32_t Flags, void **Out) {
  REQUIRE_RUNTIME();
  const Pool *Kind = Runtime->findPool(Handle);
  if (!Kind || Kind->Owner->isGpu())
    return InvalidMemoryPool;
  return Flags ? HSA_STATUS_ERROR_INVALID_ARGUMENT
               : api::hsa_amd_memory_lock(Host, Size, Agents, Count, Out);
}

hsa_status_t hsa_amd_memory_unlock(void *Host) {
  REQUIRE_RUNTIME();
  Runtime->Memory.unpin(Host);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void *Pointer, hsa_amd_pointer_info_t *Out,
                                  void *(*Allocate)(size_t), uint32_t *AgentCount,
                                  hsa_agent_t **Agents) {
  REQUIRE_RUNTIME();
  if (!Pointer || !Out || Out->size == 0)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  PointerInfo Found = Runtime->Memory.pointerInfo(addressOf(Pointer));
  Found.Fields.size = std::min<uint32_t>(Out->size, sizeof(Found.Fields));
  std::memcpy(Out, &Found.Fields, Found.Fields.size);
  if (!Allocate || !AgentCount || !Agents || Found.Fields.type == HSA_EXT_POINTER_TYPE_UNKNOWN)
    return HSA_STATUS_SUCCESS;

  *Agents = static_cast<hsa_agent_t *>(Allocate(Runtime->agents().size() * sizeof(hsa_agent_t)));
  if (!*Agents)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  *AgentCount = 0;
  for (const Agent &Each : Runtime->agents())
    if (Each.bit() & Found.Allowed)
      (*Agents)[(*AgentCount)++] = Each.handle();
  return HSA_STATUS_SUCCESS;
}

} // namespace headroom::soft_hsa::api
