// Agents and their ISAs.
#include "emulator/dispatch.h"
#include "soft_hsa/api/entry.h"
#include "soft_hsa/threads/thread_pool.h"

namespace headroom::soft_hsa::api {

static constexpr size_t NameSize = 64;

/// HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES, which ROCm 6.0's headers lack.
static constexpr int MemoryProperties = 0xA114;

/// ROCr writes these as 32-bit words, one for each dimension, and HIP relies on that.
static hsa_status_t answerForImages(int Attribute, void *Out) {
  switch (Attribute) {
  case HSA_EXT_AGENT_INFO_IMAGE_3D_MAX_ELEMENTS:
    return answer<std::array<uint32_t, 3>>(Out, {});
  case HSA_EXT_AGENT_INFO_IMAGE_2D_MAX_ELEMENTS:
  case HSA_EXT_AGENT_INFO_IMAGE_2DA_MAX_ELEMENTS:
    return answer<std::array<uint32_t, 2>>(Out, {});
  case HSA_EXT_AGENT_INFO_IMAGE_1D_MAX_ELEMENTS:
  case HSA_EXT_AGENT_INFO_IMAGE_1DA_MAX_ELEMENTS:
  case HSA_EXT_AGENT_INFO_IMAGE_1DB_MAX_ELEMENTS:
  case HSA_EXT_AGENT_INFO_IMAGE_ARRAY_MAX_LAYERS:
  case HSA_EXT_AGENT_INFO_MAX_IMAGE_RD_HANDLES:
  case HSA_EXT_AGENT_INFO_MAX_IMAGE_RORW_HANDLES:
  case HSA_EXT_AGENT_INFO_MAX_SAMPLER_HANDLERS:
    return answer<uint32_t>(Out, 0);
  default:
    return lacksAttribute("the agent", Attribute, MemoryProperties);
  }
}

static hsa_status_t answerForGpu(System &Runtime, const Agent &Gpu, int Attribute, void *Out) {
  const Processor &Model = *Gpu.Model;
  switch (Attribute) {
  case HSA_AGENT_INFO_NAME:
    return answerText(Out, Model.Name, NameSize);
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    return answerText(Out, ("Headroom software " + Model.Name).str(), NameSize);
  case HSA_AGENT_INFO_ISA:
    return answer<hsa_isa_t>(Out, {Gpu.handle().handle});
  case HSA_AGENT_INFO_WAVEFRONT_SIZE:
    return answer<uint32_t>(Out, Model.waveSize());
  case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
    return answer<std::array<uint16_t, 3>>(Out,
                                           {MaxWorkgroupSize, MaxWorkgroupSize, MaxWorkgroupSize});
  case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE:
    return answer<uint32_t>(Out, MaxWorkgroupSize);
  case HSA_AGENT_INFO_GRID_MAX_DIM:
    return answer<hsa_dim3_t>(Out, {UINT32_MAX, UINT32_MAX, UINT32_MAX});
  case HSA_AGENT_INFO_GRID_MAX_SIZE:
    return answer<uint32_t>(Out, UINT32_MAX);
  case HSA_AGENT_INFO_FBARRIER_MAX_SIZE:
    return answer<uint32_t>(Out, 32);
  case HSA_AGENT_INFO_QUEUES_MAX:
    return answer<uint32_t>(Out, MaxQueues);
  case HSA_AGENT_INFO_QUEUE_MIN_SIZE:
    return answer<uint32_t>(Out, MinQueueSize);
  case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
    return answer<uint32_t>(Out, MaxQueueSize);
  case HSA_AGENT_INFO_QUEUE_TYPE:
    return answer<hsa_queue_type32_t>(Out, HSA_QUEUE_TYPE_MULTI);
  case HSA_AGENT_INFO_FAST_F16_OPERATION:
    return answer<bool>(Out, true);
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
  case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT:
    return answer<uint32_t>(Out, Model.ComputeUnits);
  case HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES:
    return answer<uint32_t>(Out, Model.ShaderEngines);
  case HSA_AMD_AGENT_INFO_NUM_XCC:
    return answer<uint32_t>(Out, Model.xccCount());
  case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU:
    return answer<uint32_t>(Out, Model.simdsPerComputeUnit());
  case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
    return answer<uint32_t>(Out, Model.WavesPerComputeUnit);
  case HSA_AMD_AGENT_INFO_MEMORY_AVAIL:
    return answer<uint64_t>(Out, Runtime.Memory.freeBytes(Gpu));
  case HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY:
    return answer<uint64_t>(Out, emulator::RealTimeHertz);
  // No real chip is modelled. LLVM 19's plugin fails on a gfx942 that does not answer.
  case HSA_AMD_AGENT_INFO_CHIP_ID:
    return answer<uint32_t>(Out, 1);
  case HSA_AMD_AGENT_INFO_NEAREST_CPU:
    return answer<hsa_agent_t>(Out, Runtime.cpu().handle());
  case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES:
    return answer<bool>(Out, true);
  case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS:
    return answer<bool>(Out, false);
  case HSA_AMD_AGENT_INFO_NUM_SDMA_ENG:
  case HSA_AMD_AGENT_INFO_NUM_SHADER_ARRAYS_PER_SE:
    return answer<uint32_t>(Out, 1);
  case HSA_AMD_AGENT_INFO_BDFID:
    return answer<uint32_t>(Out, (Gpu.Index + 1) << 8);
  // ROCr's word for a GPU without one.
  case HSA_AMD_AGENT_INFO_UUID:
    return answerText(Out, "GPU-XX", sizeof "GPU-XX");
  case HSA_AMD_AGENT_INFO_DOMAIN:
  case HSA_AMD_AGENT_INFO_ASIC_REVISION:
  case HSA_AMD_AGENT_INFO_MEMORY_WIDTH:
  case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
    return answer<uint32_t>(Out, 0);
  case HSA_AMD_AGENT_INFO_HDP_FLUSH:
    return answer<hsa_amd_hdp_flush_t>(Out, {});
  case MemoryProperties:
    return answer<std::array<uint8_t, 8>>(Out, {});
  // HIP learns the pitch of rows only from a GPU with this extension. Its limits allow no image.
  case HSA_AGENT_INFO_EXTENSIONS:
    return answer<std::array<uint8_t, 128>>(Out, {1 << HSA_EXTENSION_IMAGES});
  default:
    return answerForImages(Attribute, Out);
  }
}

static hsa_status_t answerForCpu(int Attribute, void *Out) {
  switch (Attribute) {
  case HSA_AGENT_INFO_NAME:
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    return answerText(Out, "CPU", NameSize);
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    return answer<uint32_t>(Out, ThreadPool::get().cores());
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*Callback)(hsa_agent_t, void *), void *Context) {
  REQUIRE_RUNTIME();
  if (!Callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  for (const Agent &Each : Runtime->agents())
    if (hsa_status_t Status = Callback(Each.handle(), Context))
      return Status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t Handle, hsa_agent_info_t Attribute, void *Out) {
  REQUIRE_RUNTIME();
  const Agent *Found = Runtime->findAgent(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;

  bool IsGpu = Found->isGpu();
  switch (static_cast<int>(Attribute)) {
  case HSA_AGENT_INFO_DEVICE:
    return answer<hsa_device_type_t>(Out, IsGpu ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
  case HSA_AGENT_INFO_VENDOR_NAME:
    return answerText(Out, IsGpu ? "AMD" : "CPU", NameSize);
  case HSA_AGENT_INFO_FEATURE:
    return answer<uint32_t>(Out, IsGpu ? HSA_AGENT_FEATURE_KERNEL_DISPATCH : 0);
  case HSA_AGENT_INFO_PROFILE:
    return answer<hsa_profile_t>(Out, IsGpu ? HSA_PROFILE_BASE : HSA_PROFILE_FULL);
  case HSA_AGENT_INFO_VERSION_MAJOR:
  case HSA_AGENT_INFO_VERSION_MINOR:
    return answer<uint16_t>(Out, 1);
  case HSA_AGENT_INFO_MACHINE_MODEL:
    return answer<hsa_machine_model_t>(Out, HSA_MACHINE_MODEL_LARGE);
  case HSA_AGENT_INFO_NODE:
  case HSA_AMD_AGENT_INFO_DRIVER_NODE_ID:
    return answer<uint32_t>(Out, IsGpu ? Found->Index + 1 : 0);
  // Neither caches nor timing are modelled.
  case HSA_AGENT_INFO_CACHE_SIZE:
    return answer<std::array<uint32_t, 4>>(Out, {});
  case HSA_AMD_AGENT_INFO_CACHELINE_SIZE:
  case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
    return answer<uint32_t>(Out, 0);
  default:
    return IsGpu ? answerForGpu(*Runtime, *Found, Attribute, Out) : answerForCpu(Attribute, Out);
  }
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t Handle, hsa_status_t (*Callback)(hsa_isa_t, void *),
                                    void *Context) {
  REQUIRE_RUNTIME();
  const Agent *Found = Runtime->findAgent(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!Callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  // Like ROCr 6.3, this leaves out the generic ISA. Listed last, it would hide the GPU's own from
  // libomptarget 19.
  return Found->isGpu() ? Callback({Handle.handle}, Context) : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t Isa, hsa_isa_info_t Attribute, void *Out) {
  REQUIRE_RUNTIME();
  const Agent *Gpu = Runtime->findAgent(Isa.handle);
  if (!Gpu || !Gpu->isGpu())
    return HSA_STATUS_ERROR_INVALID_ISA;
  // ROCr counts and writes the terminator.
  std::string Name = Gpu->Target.isaName();
  if (Out && Attribute == HSA_ISA_INFO_NAME_LENGTH)
    return answer<uint32_t>(Out, Name.size() + 1);
  if (Out && Attribute == HSA_ISA_INFO_NAME)
    return answerText(Out, Name, Name.size() + 1);
  return Out ? lacksAttribute("the ISA", Attribute, HSA_ISA_INFO_FBARRIER_MAX_SIZE)
             : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

} // namespace headroom::soft_hsa::api
