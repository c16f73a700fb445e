#include "soft_hsa/agent.h"

#include <unistd.h>

namespace headroom::soft_hsa {

static std::vector<Pool> hostPools(const Agent *Cpu) {
  constexpr uint32_t FineGrained = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
  constexpr uint32_t Kernarg = FineGrained | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;
  uint64_t Size = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return {{Cpu, HSA_AMD_SEGMENT_GLOBAL, FineGrained, Size},
          {Cpu, HSA_AMD_SEGMENT_GLOBAL, Kernarg, Size},
          {Cpu, HSA_AMD_SEGMENT_GLOBAL, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, Size}};
}

Agent::Agent() : Pools(hostPools(this)) {}

Agent::Agent(unsigned Index, TargetId Id, const Injection &Inject)
    : Index(Index), Model(findProcessor(Id.Processor)), Target(std::move(Id)),
      HasHostAtomics(!Inject.NoAtomics), AdmitsPeers(!Inject.NoPeers),
      Pools{{this, HSA_AMD_SEGMENT_GLOBAL, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED,
             Inject.memoryBytes(uint64_t{Model->MemoryGiB} << 30)},
            {this, HSA_AMD_SEGMENT_GLOBAL, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
             Inject.memoryBytes(uint64_t{Model->MemoryGiB} << 30)},
            {this, HSA_AMD_SEGMENT_GROUP, 0, Model->LdsBytes}} {}

bool Agent::runs(const TargetId &Code) const {
  if (Model->Generic.empty() || Code.Processor != Model->Generic)
    return Code.runsOn(Target);
  TargetId Generic = llvm::cantFail(TargetId::parse(Model->Generic));
  for (FeatureMode TargetId::*Setting : {&TargetId::Xnack, &TargetId::SramEcc})
    if (Generic.*Setting != FeatureMode::Unsupported)
      Generic.*Setting = Target.*Setting;
  return Code.runsOn(Generic);
}

} // namespace headroom::soft_hsa
