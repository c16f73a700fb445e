#include "hsa_tool/kernel.h"

#include "code_object/kernel_environment.h"
#include "launch/overflow_text.h"
#include "launch/shortage_text.h"
#include "stack/size/fit.h"
#include "support/message.h"

using namespace llvm;

namespace headroom::hsa_tool {

static omp::ExecutionMode modeOf(const Image &Code, const KernelInfo &Info) {
  std::optional Environment = expectedToStdOptional(readKernelEnvironment(Code, Info.Name));
  return Environment ? Environment->Mode : omp::ExecutionMode::Bare;
}

static Grid gridOf(const Packet &Sent) {
  uint64_t Teams = 1;
  uint32_t Threads = 1;
  for (auto [Items, Group] : {std::pair(Sent.grid_size_x, Sent.workgroup_size_x),
                              std::pair(Sent.grid_size_y, Sent.workgroup_size_y),
                              std::pair(Sent.grid_size_z, Sent.workgroup_size_z)}) {
    // An empty one is for the runtime to refuse.
    uint32_t Width = std::max<uint32_t>(Group, 1);
    Teams = std::clamp<uint64_t>(Teams * divideCeil(Items, Width), 1, UINT32_MAX);
    Threads = SaturatingMultiply(Threads, Width);
  }
  return {static_cast<uint32_t>(Teams), Threads};
}

Kernel::Kernel(Tool &Shared, Device &Owner, std::shared_ptr<const ClientImage> Loaded,
               const KernelInfo &Info, uint64_t Object)
    : Shared(Shared), Owner(Owner), Home(std::move(Loaded)), Object(Object),
      Facts{Owner.Name,
            Home->Path,
            Home->Examined.Sources,
            Info,
            modeOf(Home->Examined.Code, Info),
            stackLimits(Owner.Name.Processor, Info.waveSize())},
      Keeper(Owner.Site, Home->Examined, Facts, Object) {
  Shared.noteKernel(Info.Name);
}

Kernel::~Kernel() {
  if (Shared.Totals)
    Shared.Totals->close(Facts);
}

Launch Kernel::read(const Packet &Sent, const StackNeed &Need) const {
  return {.Kernel = &Facts,
          .Size = gridOf(Sent),
          .Need = Need,
          .LdsBytes = Sent.group_segment_size,
          .StackBytes = Sent.private_segment_size};
}

Expected<Launch> Kernel::prepare(Packet &Sent, bool HasOtherImages, bool &IsDeep) {
  Launch Planned = read(Sent, Keeper.need(HasOtherImages));
  if (Planned.Need.Kind == StackKind::Fixed)
    return Planned;

  Keeper.warnAtFirstLaunch();
  // The guard's bytes must not come out of what the client has asked for.
  uint32_t Least = std::max(Planned.StackBytes, Planned.Need.Fixed);
  if (Planned.Need.GuardBytes && Least > Facts.Limits.Cap - Planned.Need.GuardBytes) {
    warnOnce(Facts.describeUnguarded("its runtime has asked for all the stack that the GPU allows; "
                                     "ask for " +
                                     utostr(Planned.Need.GuardBytes) + " bytes less"));
    Planned.Need.GuardBytes = 0;
  }
  Error Outcome = sizeStack(Planned, IsDeep);
  if (!Outcome && Planned.Need.GuardBytes)
    Outcome = Keeper.guard(Planned, /*WantsPeak=*/false);
  if (Outcome)
    return createStringError("refused to launch " + Facts.describe() + " on " +
                             Owner.Name.describe() + "\n  " + toString(std::move(Outcome)));

  Sent.private_segment_size = Planned.StackBytes;
  if (Planned.Guard)
    Sent.kernel_object = Planned.Guard->Object;
  std::scoped_lock Lock(Mutex);
  return Latest[{Sent.kernel_object, Sent.private_segment_size}] = Planned;
}

Error Kernel::sizeStack(Launch &Planned, bool &IsDeep) const {
  const hsa::Gpu &Gpu = Owner.Site.Gpu;
  const StackNeed &Need = Planned.Need;
  auto Segment = [&](uint32_t Bytes) -> uint32_t {
    return alignTo(Bytes, Facts.Limits.Granule) + Need.GuardBytes;
  };
  uint32_t Asked = Segment(Planned.StackBytes);
  ScratchRequest Request{wantedStackSize(Need, Facts.Limits, stackBudget(Gpu.MemoryBytes, 1),
                                         Planned.residentLanes(Gpu)),
                         Facts.Info.waveSize(), Planned.Size.Teams, Planned.Size.Threads};
  Planned.IsClientsStack = Request.StackBytes < Asked;
  Planned.StackBytes = Request.StackBytes = std::max(Request.StackBytes, Asked);
  if (!Planned.StackBytes)
    return Error::success();
  Planned.Scratch = wantedScratch(Gpu.Scratch, Request);
  if (Planned.StackBytes == Asked || Planned.Scratch.IsKept)
    return Error::success();

  uint64_t Free = hsa::freeMemory(Shared.Hsa, Gpu).value_or(Gpu.MemoryBytes);
  ScratchRoom Room{std::min(Free, Gpu.Scratch.poolBytes() - ScratchReserveBytes)};
  if (Need.takesDefault()) {
    if (!std::exchange(IsDeep, true))
      ++Owner.DeepQueues;
    // ROCr fails a dispatch whose scratch does not fit beside other queues', and the blocks that
    // they hold can leave gaps as large as themselves.
    Request.StackBytes = stackWithinShare(Request, std::max(Asked, Segment(Need.Fixed)),
                                          Gpu.Scratch, Room.Bytes / 2 / Owner.DeepQueues);
    Planned.IsStackCut = Request.StackBytes < Planned.StackBytes;
    Planned.IsClientsStack = Request.StackBytes == Asked;
    Planned.StackBytes = Request.StackBytes;
    Planned.Scratch = wantedScratch(Gpu.Scratch, Request);
    return Error::success();
  }
  // Scratch that is lent to earlier launches does not count as free, so only addresses are sure.
  Room.Bytes = std::min(Gpu.MemoryBytes, Gpu.Scratch.poolBytes() - ScratchReserveBytes);
  if (grantScratch(Gpu.Scratch, Request, Room))
    return Error::success();
  return createStringError(
      Twine(explainScratchShortage(Planned, Gpu.Scratch, Room, Gpu.MemoryBytes)));
}

std::optional<Launch> Kernel::recall(const Packet &Sent) {
  std::scoped_lock Lock(Mutex);
  auto Found = Latest.find({Sent.kernel_object, Sent.private_segment_size});
  if (Found == Latest.end())
    return Sent.kernel_object == Object
               ? std::optional(read(Sent, Keeper.need(/*HasOtherImages=*/false)))
               : std::nullopt;
  Launch Recalled = Found->second;
  Recalled.Size = gridOf(Sent);
  Recalled.LdsBytes = Sent.group_segment_size;
  return Recalled;
}

std::optional<std::string> Kernel::explainOverflow() {
  std::scoped_lock Lock(Mutex);
  for (const Launch &Each : make_second_range(Latest))
    if (std::optional<std::string> Stopped = explainGuardedOverflow(Each))
      return Stopped;
  return std::nullopt;
}

} // namespace headroom::hsa_tool
