#include "soft_hsa/kernel_run.h"

#include "code_object/region_name.h"
#include "emulator/machine/scratch.h"
#include "soft_hsa/fault_record.h"
#include "soft_hsa/fault_text.h"
#include "soft_hsa/signal.h"
#include "soft_hsa/threads/shared_work.h"

#include "llvm/Support/FormatVariadic.h"

namespace headroom::soft_hsa {
namespace {

PacketEnd routeOf(const diagnostics::Fault &Failure) {
  switch (Failure.Kind) {
  case diagnostics::FaultKind::BadAddress:
    return {.FaultAddress = Failure.Address,
            .IsReadOnly = Failure.Where.Kind == diagnostics::AddressKind::ReadOnly};
  case diagnostics::FaultKind::Trap:
  case diagnostics::FaultKind::Timeout:
  case diagnostics::FaultKind::Deadlock:
    return {HSA_STATUS_ERROR_EXCEPTION};
  case diagnostics::FaultKind::HostLimit:
    return {HSA_STATUS_ERROR_OUT_OF_RESOURCES};
  case diagnostics::FaultKind::BadInstruction:
    return {static_cast<hsa_status_t>(HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION)};
  default:
    return {static_cast<hsa_status_t>(HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION)};
  }
}

} // namespace

KernelRun::KernelRun(System &Runtime, const Agent &Gpu, const hsa_queue_t &Ring,
                     const hsa_queue_t &Handle, uint64_t PacketId,
                     const hsa_kernel_dispatch_packet_t &Packet)
    : Runtime(Runtime), Gpu(Gpu), Ring(Ring), Packet(Packet), Number(++Runtime.Dispatches),
      Kernel(Runtime.Kernels.find(Packet.kernel_object)),
      Report{.Queue = &Handle, .PacketId = PacketId, .Packet = &Packet}, Refused(check()) {
  if (Refused)
    return;
  emulator::Launch Wanted = launch();
  if (Runtime.Wanted.Inject.UncheckedStacks && Packet.private_segment_size)
    Wanted.Scratch = mapAdjoiningStacks();
  if (Runtime.Checking)
    Wanted.Watch = (Checker = Runtime.Checking->watch(*Kernel, Wanted)).get();
  else if (Runtime.Profiling && isProgramsOwn())
    Wanted.Watch = &Counter.emplace();
  if (!Refused)
    Work.emplace(Wanted);
}

bool KernelRun::isProgramsOwn() const { return !isHipsOwnKernel(Kernel->Kernel->Name); }

emulator::ScratchMemory KernelRun::mapAdjoiningStacks() {
  constexpr uint64_t MostBytes = 1 << 30;
  const Processor &Model = *Gpu.Model;
  uint32_t SlotBytes = llvm::alignTo(Packet.private_segment_size, 4) * Kernel->Kernel->waveSize();
  uint32_t Slots = std::min<uint64_t>(MostBytes / SlotBytes,
                                      uint64_t{Model.ComputeUnits} * Model.WavesPerComputeUnit);
  // The last wave too can overflow by as much as it can address.
  uint64_t Bytes = uint64_t{Slots} * SlotBytes + Model.MaxWaveScratch;
  Stacks = mapPages(Bytes, /*IsKnownToProgram=*/false);
  if (!Stacks)
    Refused = {HSA_STATUS_ERROR_OUT_OF_RESOURCES, "the host has no memory for its stacks"};
  return {emulator::ScratchPlace().QueueBase, {Stacks.get(), Stacks ? Bytes : 0}, SlotBytes, Slots};
}

std::optional<Refusal> KernelRun::check() const {
  if (!Kernel || &Kernel->Owner->Gpu != &Gpu)
    return Refusal{HSA_STATUS_ERROR_INVALID_CODE_OBJECT,
                   llvm::formatv("{0:x} is no kernel of a frozen executable on this GPU",
                                 Packet.kernel_object)};
  return checkPacket(Packet, *Kernel->Kernel, *Gpu.Model);
}

emulator::Launch KernelRun::launch() const {
  return {.Code = &*Kernel->Owner->Instructions,
          .Memory = &Runtime.stateOf(Gpu).View,
          .Descriptor = Kernel->Kernel->Descriptor,
          .DescriptorAddress = Packet.kernel_object,
          .Grid = {Packet.grid_size_x, Packet.grid_size_y, Packet.grid_size_z},
          .Workgroup = {Packet.workgroup_size_x, Packet.workgroup_size_y, Packet.workgroup_size_z},
          .GroupSegmentSize = Packet.group_segment_size,
          .PrivateSegmentSize = Packet.private_segment_size,
          .KernargAddress = reinterpret_cast<uint64_t>(Packet.kernarg_address),
          .PacketAddress = reinterpret_cast<uint64_t>(Ring.base_address) +
                           Report.PacketId % Ring.size * sizeof(Packet),
          .QueueAddress = reinterpret_cast<uint64_t>(&Ring),
          .DispatchId = Report.PacketId,
          .TimeLimit = Runtime.Wanted.Timeout,
          .Sync = &Runtime.stateOf(Gpu).Sync,
          .OnInterrupt = Signal::readMailboxes,
          .OnStall = [this](const emulator::Fault &Where) { warnOfStall(Where); }};
}

void KernelRun::warnOfStall(const emulator::Fault &Where) const {
  FaultRecord Stall(Where, *Kernel->Owner, Packet);
  explainToUser(explainStall(Stall.Fault, Kernel->Owner->Sources, *Kernel->Kernel));
}

void KernelRun::obtainScratch(HeldScratch &Held) {
  if (Refused)
    return;
  ScratchRequest Request{
      Packet.private_segment_size, Kernel->Kernel->waveSize(), Work->workgroupCount(),
      uint32_t{Packet.workgroup_size_x} * Packet.workgroup_size_y * Packet.workgroup_size_z};
  if (llvm::Error Shortage = Runtime.stateOf(Gpu).Scratch.obtain(Held, Request))
    Refused = {HSA_STATUS_ERROR_OUT_OF_RESOURCES, toString(std::move(Shortage))};
}

PacketEnd KernelRun::run() {
  // Injected failures come with no report, as on hardware.
  const Injection &Inject = Runtime.Wanted.Inject;
  if (Number == Inject.QueueErrorAt)
    return {HSA_STATUS_ERROR_EXCEPTION};
  if (Number == Inject.MemoryFaultAt)
    return {.FaultAddress = Injection::FaultAddress};
  if (Number == Inject.ResetAt)
    return {.Reset = HSA_AMD_HW_EXCEPTION_CAUSE_GPU_HANG};
  if (Number == Inject.EccErrorAt)
    return {.Reset = HSA_AMD_HW_EXCEPTION_CAUSE_ECC};
  if (Inject.NoScratch && Packet.private_segment_size > 0)
    return {HSA_STATUS_ERROR_OUT_OF_RESOURCES};

  if (Refused) {
    Report.Refusal = Refused->Reason.c_str();
    publish();
    return {Refused->Status};
  }
  MemoryMap::Use InUse(Runtime.Memory);
  if (Gpu.hasXnack())
    Runtime.Memory.forgetHostMappings();
  uint64_t Start = timestamp();
  if (Watch::get().isOn() && isProgramsOwn() && !Runtime.HasLaunched.exchange(true))
    Watch::get().claim(record::Launched);
  shareWork(Checker || Counter ? 1 : Work->workgroupCount(), [this] { Work->work(); });
  Report.Nanoseconds = timestamp() - Start;
  Checker.reset();
  if (Counter)
    Runtime.Profiling->addLaunch(*Kernel, *Counter);
  return report(Work->outcome());
}

void KernelRun::cancel() {
  if (Work)
    Work->cancel();
}

PacketEnd KernelRun::report(const emulator::Outcome &Result) {
  std::optional<FaultRecord> Failure;
  std::optional<FaultRecord> PaddingLoad;
  if (Result.Failure)
    Report.Failure =
        &Failure.emplace(*Result.Failure, *Kernel->Owner, Packet, Runtime.Wanted.Timeout).Fault;
  if (Result.PaddingLoad)
    Report.PaddingLoad = &PaddingLoad.emplace(*Result.PaddingLoad, *Kernel->Owner, Packet).Fault;
  WaveGroups Groups(Result.Waves, *Kernel->Owner);
  Report.Waves = Groups.Faults.data();
  Report.WaveGroupCount = Groups.Faults.size();
  Report.PeakStack = Result.PeakStack;
  Report.StackPassedCap = Result.StackPassedCap;
  Report.WaveInstructions = Result.WaveInstructions;
  publish();
  return Failure ? routeOf(Failure->Fault) : PacketEnd{};
}

void KernelRun::publish() const {
  if (Runtime.Reports.notifyObserver(Report) || !(Report.Refusal || Report.Failure))
    return;
  // These two together stand for a card, which explains nothing.
  if (Runtime.Wanted.Inject.NoDiagnostics && Runtime.Wanted.Inject.UncheckedStacks)
    return;
  explainToUser(Kernel ? explainReport(Report, &Kernel->Owner->Sources, Kernel->Kernel)
                       : explainReport(Report, nullptr, nullptr));
}

} // namespace headroom::soft_hsa
