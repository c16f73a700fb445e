#include "test/stand_in/topology.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/TargetParser/TargetParser.h"

#include <unistd.h>

using namespace llvm;

namespace headroom::stand_in {

using Properties = std::initializer_list<std::pair<const char *, uint64_t>>;

static std::string listed(Properties All) {
  std::string Text;
  for (auto [Name, Value] : All)
    Text += formatv("{0} {1}\n", Name, Value);
  return Text;
}

static uint32_t capabilities(const Machine &Described) {
  constexpr uint32_t AqlDoorbells = 2 << 12;
  constexpr uint32_t SramEcc = 1 << 26;
  constexpr uint32_t SharedVirtualMemory = 1 << 27;
  // With this, a trap is reported through the queue's context-save header.
  constexpr uint32_t DebugFirmware = 1 << 29;
  // Without shared virtual memory, pinned memory has an address of its own, which is the stricter.
  return AqlDoorbells | SramEcc | DebugFirmware | (Described.HasXnack ? SharedVirtualMemory : 0);
}

static std::string cardProperties(const Machine &Described, const Card &Each) {
  const Processor &Model = Each.Model;
  AMDGPU::IsaVersion Version = AMDGPU::getIsaVersion(Model.Name);
  return listed(
      {{"simd_count", Model.ComputeUnits * Model.simdsPerComputeUnit()},
       {"simd_per_cu", Model.simdsPerComputeUnit()},
       {"simd_id_base", 0x8000'0000 + Each.Index * 0x1000},
       {"max_waves_per_simd", Model.WavesPerComputeUnit / Model.simdsPerComputeUnit()},
       {"wave_front_size", Model.waveSize()},
       {"array_count", Model.ShaderEngines},
       {"simd_arrays_per_engine", 1},
       {"cu_per_simd_array", divideCeil(Model.ComputeUnits, Model.ShaderEngines)},
       {"num_xcc", Model.xccCount()},
       {"max_slots_scratch_cu", 32},
       {"lds_size_in_kb", Model.LdsBytes / 1024},
       {"gfx_target_version", Version.Major * 10000 + Version.Minor * 100 + Version.Stepping},
       {"vendor_id", 0x1002},
       // No real chip, so that ROCr's tables of chips override nothing.
       {"device_id", 1},
       {"location_id", Each.node() << 8},
       {"drm_render_minor", Each.renderMinor()},
       {"num_sdma_engines", 2},
       {"num_sdma_queues_per_engine", 8},
       {"num_gws", 64},
       {"num_cp_queues", 24},
       {"max_engine_clk_fcompute", 1000},
       {"fw_version", 500},
       {"capability", capabilities(Described)},
       {"mem_banks_count", 1},
       {"caches_count", 1},
       {"io_links_count", Described.Cards.size()},
       {"p2p_links_count", 0}});
}

static std::string linkProperties(const Machine &Described, unsigned From, unsigned To) {
  constexpr uint32_t PciExpress = 2;
  constexpr uint32_t FlagsAreValid = 1;
  constexpr uint32_t NoAtomics = 4 | 8;
  return listed({{"type", PciExpress},
                 {"node_from", From},
                 {"node_to", To},
                 {"weight", From && To ? 40 : 20},
                 {"flags", FlagsAreValid | (Described.Inject.NoAtomics ? NoAtomics : 0)}});
}

std::map<std::string, std::string> describeTopology(const Machine &Described) {
  constexpr uint32_t SystemHeap = 0;
  // The host cannot map such memory, as on a card without a large BAR.
  constexpr uint32_t PrivateFrameBuffer = 2;
  constexpr uint32_t GpuDataCache = 1 | 8;

  std::map<std::string, std::string> Files{
      {"generation_id", "1\n"},
      {"system_properties", listed({{"platform_oem", 0}})},
      {"nodes/0/gpu_id", "0\n"},
      {"nodes/0/properties", listed({{"cpu_cores_count", 1},
                                     {"mem_banks_count", 1},
                                     {"io_links_count", 0},
                                     {"p2p_links_count", 0}})},
      {"nodes/0/mem_banks/0/properties",
       listed({{"heap_type", SystemHeap},
               {"size_in_bytes", sysconf(_SC_PHYS_PAGES) * getpagesize()}})}};
  for (const Card &Each : Described.Cards) {
    std::string Node = formatv("nodes/{0}/", Each.node());
    Files[Node + "gpu_id"] = formatv("{0}\n", Each.id());
    Files[Node + "properties"] = cardProperties(Described, Each);
    Files[Node + "mem_banks/0/properties"] =
        listed({{"heap_type", PrivateFrameBuffer}, {"size_in_bytes", Each.MemoryBytes}});
    Files[Node + "caches/0/properties"] =
        listed({{"level", 1}, {"size", 16}, {"type", GpuDataCache}});
  }
  // The driver gives the CPU a link only to a card with a large BAR, and HIP then writes through
  // it.
  for (unsigned From = 1; From <= Described.Cards.size(); ++From)
    for (unsigned To = 0, Link = 0; To <= Described.Cards.size(); ++To)
      if (To != From)
        Files[formatv("nodes/{0}/io_links/{1}/properties", From, Link++)] =
            linkProperties(Described, From, To);
  return Files;
}

} // namespace headroom::stand_in
