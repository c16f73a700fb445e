#include "soft_hsa/packet_rules.h"

#include "code_object/region_name.h"
#include "soft_hsa/agent.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using llvm::formatv;

namespace headroom::soft_hsa {

static std::optional<Refusal> checkGrid(const hsa_kernel_dispatch_packet_t &Packet,
                                        const KernelInfo &Kernel) {
  constexpr hsa_status_t BadDimensions = HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
  uint32_t Grid[] = {Packet.grid_size_x, Packet.grid_size_y, Packet.grid_size_z};
  uint32_t Group[] = {Packet.workgroup_size_x, Packet.workgroup_size_y, Packet.workgroup_size_z};
  unsigned Dimensions = Packet.setup;
  if (Dimensions < 1 || Dimensions > 3)
    return Refusal{BadDimensions, formatv("it has {0} dimensions", Dimensions)};

  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    auto Refuse = [&](const char *Why) {
      return Refusal{BadDimensions, formatv("a grid of {0} work-items in workgroups of {1} along "
                                            "{2} {3}",
                                            Grid[Axis], Group[Axis], "xyz"[Axis], Why)};
    };
    if (Grid[Axis] == 0 || Group[Axis] == 0)
      return Refuse("is empty");
    if (Axis >= Dimensions && (Grid[Axis] != 1 || Group[Axis] != 1))
      return Refuse("lies outside the packet's dimensions");
    if (Kernel.Metadata.UniformWorkgroups && Grid[Axis] % Group[Axis] != 0)
      return Refuse("is not uniform, which the kernel was compiled to rely on");
  }

  // The compiler budgets registers and drops barriers by the wave, so whole waves are what counts.
  uint64_t Limit = std::min<uint64_t>(
      MaxWorkgroupSize, llvm::alignTo(Kernel.Metadata.MaxWorkgroupSize, Kernel.waveSize()));
  // HIP launches its own copy kernels with more than it has compiled them for.
  if (isHipsOwnKernel(Kernel.Name))
    Limit = MaxWorkgroupSize;
  uint64_t Size = uint64_t{Group[0]} * Group[1] * Group[2];
  if (Size > Limit)
    return Refusal{HSA_STATUS_ERROR_INVALID_ARGUMENT,
                   formatv("a workgroup of {0} work-items is over its limit of {1}", Size, Limit)};
  return std::nullopt;
}

std::optional<Refusal> checkPacket(const hsa_kernel_dispatch_packet_t &Packet,
                                   const KernelInfo &Kernel, const Processor &Gpu) {
  if (std::optional<Refusal> BadGrid = checkGrid(Packet, Kernel))
    return BadGrid;
  if (Packet.group_segment_size > Gpu.LdsBytes)
    return Refusal{HSA_STATUS_ERROR_INVALID_ALLOCATION,
                   formatv("{0} bytes of LDS are over the limit of {1}", Packet.group_segment_size,
                           Gpu.LdsBytes)};
  if (reinterpret_cast<uintptr_t>(Packet.kernarg_address) % 16 != 0)
    return Refusal{HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
                   formatv("its arguments at {0} are not 16-byte aligned", Packet.kernarg_address)};

  // ROCr has one limit for every generation, by the agent's wave size. A wider wave can pass it
  // and still overflow the hardware's register field.
  constexpr uint32_t RocrMaxWaveScratch = 8191 * 1024;
  uint32_t Cap =
      std::min(RocrMaxWaveScratch / Gpu.waveSize(), Gpu.MaxWaveScratch / Kernel.waveSize());
  if (Packet.private_segment_size > Cap)
    return Refusal{HSA_STATUS_ERROR_OUT_OF_RESOURCES,
                   formatv("a stack of {0} bytes a work-item is over the cap of {1}",
                           Packet.private_segment_size, Cap)};
  return std::nullopt;
}

} // namespace headroom::soft_hsa
