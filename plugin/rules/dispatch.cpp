#include "plugin/rules/dispatch.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace headroom::plugin {

template <typename... Values> static Error refusal(const char *Format, const Values &...Numbers) {
  return createStringError(Twine(formatv(Format, Numbers...)));
}

static Error checkSizes(const DispatchSizes &Sizes, const DeviceLimits &Device) {
  if (!Sizes.Grid || !Sizes.Workgroup)
    return refusal("its grid is empty: {0} work-items in workgroups of {1}\n"
                   "  give num_teams and thread_limit of 1 or more",
                   Sizes.Grid, Sizes.Workgroup);
  if (Sizes.Workgroup > Device.MaxWorkgroupSize)
    return refusal("its workgroup of {0} threads is over the limit of {1}\n  lower thread_limit",
                   Sizes.Workgroup, Device.MaxWorkgroupSize);
  if (Sizes.Grid % Sizes.Workgroup)
    return refusal("its grid is not uniform: {0} work-items do not fill workgroups of {1}",
                   Sizes.Grid, Sizes.Workgroup);
  if (Sizes.Grid > Device.MaxGridSize)
    return refusal("its grid of {0} teams x {1} threads is {2} work-items, over the limit of {3}\n"
                   "  lower num_teams to {4}",
                   Sizes.Grid / Sizes.Workgroup, Sizes.Workgroup, Sizes.Grid, Device.MaxGridSize,
                   Device.MaxGridSize / Sizes.Workgroup);
  if (SaturatingAdd<uint64_t>(Sizes.FixedLds, Sizes.DynamicLds) > Device.LdsBytes)
    return refusal(
        "its LDS of {0} fixed + {1} dynamic bytes is over the limit of {2}\n"
        "  lower ompx_dyn_cgroup_mem or LIBOMPTARGET_SHARED_MEMORY_SIZE, or keep less in "
        "team memory",
        Sizes.FixedLds, Sizes.DynamicLds, Device.LdsBytes);
  return Error::success();
}

Expected<Dispatch> buildDispatch(const DispatchSizes &Sizes, const DeviceLimits &Device) {
  if (Error Refusal = checkSizes(Sizes, Device))
    return Refusal;

  auto Workgroup = static_cast<uint16_t>(Sizes.Workgroup);
  auto Workgroups = static_cast<uint32_t>(Sizes.Grid / Workgroup);
  Dispatch Built;
  Built.Packet.setup = 1 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS;
  Built.Packet.workgroup_size_x = Workgroup;
  Built.Packet.workgroup_size_y = Built.Packet.workgroup_size_z = 1;
  Built.Packet.grid_size_x = Sizes.Grid;
  Built.Packet.grid_size_y = Built.Packet.grid_size_z = 1;
  Built.Packet.private_segment_size = Sizes.Stack;
  Built.Packet.group_segment_size = Sizes.FixedLds + Sizes.DynamicLds;
  Built.Implicit = {.Workgroups = {Workgroups, 1, 1},
                    .WorkgroupSize = {Workgroup, 1, 1},
                    .Dimensions = 1,
                    .DynamicLdsBytes = static_cast<uint32_t>(Sizes.DynamicLds)};
  return Built;
}

} // namespace headroom::plugin
