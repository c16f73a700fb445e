#include "test/stand_in/compute_queue.h"

#include "soft_hsa/signal.h"
#include "soft_hsa/threads/shared_work.h"
#include "support/ending.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <hsakmt/hsakmttypes.h>

using namespace llvm;

namespace headroom::stand_in {

/// The only vendor's packet that ROCr sends by itself invalidates the instruction caches.
static std::atomic<uint64_t> CacheInvalidations = 0;

static int64_t valueOf(amd_signal_t &Signal) {
  return std::atomic_ref(const_cast<int64_t &>(Signal.value));
}

std::optional<uint64_t> ComputeQueue::execute(uint64_t Index) {
  using Packet = hsa_kernel_dispatch_packet_t;
  auto *Slot = reach<Packet>(Given.ring_base_address + Index * sizeof(Packet) % Given.ring_size);
  if (!Slot)
    return std::nullopt;
  std::atomic_ref Header(Slot->header);
  if (!waitUntil([&] { return (Header & 0xff) != HSA_PACKET_TYPE_INVALID; }))
    return std::nullopt;

  const Packet Copy = *Slot;
  uint64_t Start = gpuClock();
  switch (unsigned Type = Copy.header & 0xff) {
  case HSA_PACKET_TYPE_KERNEL_DISPATCH:
    if (!dispatch(Copy, Index))
      return std::nullopt;
    break;
  case HSA_PACKET_TYPE_BARRIER_AND:
  case HSA_PACKET_TYPE_BARRIER_OR:
    if (!awaitBarrier(bit_cast<hsa_barrier_and_packet_t>(Copy),
                      Type == HSA_PACKET_TYPE_BARRIER_AND))
      return std::nullopt;
    break;
  case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
    if (auto Barrier = bit_cast<hsa_amd_barrier_value_packet_t>(Copy);
        Barrier.header.AmdFormat != HSA_AMD_PACKET_TYPE_BARRIER_VALUE)
      ++CacheInvalidations;
    else if (!awaitValue(Barrier))
      return std::nullopt;
    break;
  default:
    raise(Exception::BadPacket);
    return std::nullopt;
  }

  Header = HSA_PACKET_TYPE_INVALID;
  std::atomic_ref(const_cast<uint64_t &>(Shared.read_dispatch_id)).store(Index + 1);
  // The scratch goes back only after the signal, which is the order that asks more of a client.
  if (!complete(Copy.completion_signal, Start) || !surrenderScratch())
    return std::nullopt;
  return Index + 1;
}

void ComputeQueue::interrupt() {
  std::scoped_lock Lock(Mutex);
  if (Running)
    Running->cancel();
}

bool ComputeQueue::awaitBarrier(const hsa_barrier_and_packet_t &Packet, bool NeedsAll) {
  SmallVector<amd_signal_t *> Signals;
  for (hsa_signal_t Each : Packet.dep_signal)
    if (Each.handle && !Signals.emplace_back(reach<amd_signal_t>(Each.handle)))
      return false;
  auto IsMet = [](amd_signal_t *Each) { return valueOf(*Each) == 0; };
  // A signal that has been seen at zero may be armed again.
  return waitUntil([&] {
    if (!NeedsAll)
      return any_of(Signals, IsMet);
    erase_if(Signals, IsMet);
    return Signals.empty();
  });
}

bool ComputeQueue::awaitValue(const hsa_amd_barrier_value_packet_t &Packet) {
  if (!Packet.signal.handle)
    return true;
  auto *Signal = reach<amd_signal_t>(Packet.signal.handle);
  soft_hsa::SignalCondition Wanted{static_cast<hsa_signal_condition_t>(Packet.cond), Packet.value,
                                   Packet.mask};
  return Signal && waitUntil([&] { return Wanted.holdsFor(valueOf(*Signal)); });
}

bool ComputeQueue::dispatch(const hsa_kernel_dispatch_packet_t &Packet, uint64_t Index) {
  if (!checkSizes(Packet))
    return false;
  if (!Packet.kernel_object)
    return raise(Exception::BadCode);
  const auto *Descriptor = reach<const amdhsa::kernel_descriptor_t>(Packet.kernel_object);
  if (!Descriptor || !survivesInjection(Packet))
    return false;

  emulator::Launch Work{
      .Code = &programAround(Packet.kernel_object),
      .Memory = &On.Buffers.seenBy(On.Gpu),
      .Descriptor = *Descriptor,
      .DescriptorAddress = Packet.kernel_object,
      .Grid = {Packet.grid_size_x, Packet.grid_size_y, Packet.grid_size_z},
      .Workgroup = {Packet.workgroup_size_x, Packet.workgroup_size_y, Packet.workgroup_size_z},
      .GroupSegmentSize = Packet.group_segment_size,
      .PrivateSegmentSize = Packet.private_segment_size,
      .KernargAddress = reinterpret_cast<uint64_t>(Packet.kernarg_address),
      .PacketAddress = Given.ring_base_address + Index * sizeof Packet % Given.ring_size,
      .QueueAddress = reinterpret_cast<uint64_t>(&Shared),
      .DispatchId = Index,
      .Scratch = emulator::ScratchMemory{},
      .Sync = &Sync};
  return (!Packet.private_segment_size || obtainScratch(Work)) && runKernel(Work);
}

bool ComputeQueue::checkSizes(const hsa_kernel_dispatch_packet_t &Packet) {
  uint64_t Workgroup =
      uint64_t{Packet.workgroup_size_x} * Packet.workgroup_size_y * Packet.workgroup_size_z;
  if (Packet.setup % 4 == 0 || !Workgroup || !Packet.grid_size_x || !Packet.grid_size_y ||
      !Packet.grid_size_z)
    return raise(Exception::BadDimensions);
  if (Workgroup > 1024)
    return raise(Exception::BadWorkgroupSize);
  return Packet.group_segment_size <= On.Gpu.Model.LdsBytes || raise(Exception::BadLdsSize);
}

bool ComputeQueue::survivesInjection(const hsa_kernel_dispatch_packet_t &Packet) {
  static std::atomic<uint64_t> Dispatches = 0;
  // ROCr's copy kernels lie in host memory, where addresses are the same for both. They do not
  // count.
  emulator::Region Home = On.Buffers.seenBy(On.Gpu).find(Packet.kernel_object);
  if (reinterpret_cast<uint64_t>(Home.Host) == Home.Begin) {
    logEvent("copy kernel");
    return true;
  }

  const soft_hsa::Injection &Inject = Machine::get().Inject;
  uint64_t Number = ++Dispatches;
  if (Number == Inject.QueueErrorAt)
    return raise(Exception::Trap);
  if (Number == Inject.ResetAt || Number == Inject.EccErrorAt)
    return resetCard(Number == Inject.ResetAt ? KFD_HW_EXCEPTION_GPU_HANG : KFD_HW_EXCEPTION_ECC);
  return Number != Inject.MemoryFaultAt || reach<char>(soft_hsa::Injection::FaultAddress);
}

bool ComputeQueue::obtainScratch(emulator::Launch &Work) {
  const Processor &Model = On.Gpu.Model;
  bool IsWave32 =
      Work.Descriptor.kernel_code_properties & amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
  unsigned Lanes = IsWave32 ? 32 : 64;
  // COMPUTE_TMPRING_SIZE holds a count of slots in 12 bits, and above them the size of each.
  auto SlotBytes = [&] {
    return (Shared.compute_tmpring_size >> 12) * (Model.Generation < 11 ? 1024 : 256);
  };
  auto IsEnough = [&] { return SlotBytes() >= uint64_t{Work.PrivateSegmentSize} * Lanes; };
  if (!IsEnough()) {
    amd_signal_t *Request = askRuntime(IsWave32 ? 0x400 : 1);
    if (!Request || !waitUntil([&] { return valueOf(*Request) == 0; }))
      return false;
    // ROCr also answers 0 when it means to try again, and then fails the queue instead.
    if (!Shared.scratch_backing_memory_byte_size)
      return false;
  }

  uint32_t Slots = (Shared.compute_tmpring_size & 0xfff) *
                   (Model.Generation < 11 ? Model.xccCount() : Model.ShaderEngines);
  uint64_t Bytes = Shared.scratch_backing_memory_byte_size * Model.xccCount();
  logEvent(
      formatv("scratch {0} bytes, {1}", Bytes,
              Shared.queue_properties & AMD_QUEUE_PROPERTIES_USE_SCRATCH_ONCE ? "once" : "kept"));
  // A workgroup's waves all run in one engine, and it would wait for ever for their slots.
  auto [Width, Height, Depth] = Work.Workgroup;
  if (!IsEnough() || Slots / Model.ShaderEngines < divideCeil(Width * Height * Depth, Lanes))
    return resetCard(KFD_HW_EXCEPTION_GPU_HANG);

  std::span Backing = reach(Shared.scratch_backing_memory_location, Bytes, /*Writes=*/true);
  if (Backing.empty())
    return false;
  Work.Scratch = {Shared.scratch_backing_memory_location, Backing.first(Bytes), SlotBytes(),
                  std::min<uint32_t>(Slots, Bytes / SlotBytes())};
  return true;
}

bool ComputeQueue::surrenderScratch() {
  auto IsHeldOnce = [&] {
    return std::atomic_ref(Shared.queue_properties) & AMD_QUEUE_PROPERTIES_USE_SCRATCH_ONCE;
  };
  return !IsHeldOnce() || (askRuntime(512) && waitUntil([&] { return !IsHeldOnce(); }));
}

bool ComputeQueue::runKernel(const emulator::Launch &Work) {
  emulator::Dispatch Kernel(Work);
  std::unique_lock Lock(Mutex);
  Running = &Kernel;
  Lock.unlock();
  if (!isStopping())
    soft_hsa::shareWork(Kernel.workgroupCount(), [&] { Kernel.work(); });
  Lock.lock();
  Running = nullptr;

  const std::optional<emulator::Fault> &Failure = Kernel.outcome().Failure;
  if (!Failure)
    return !isStopping();
  switch (Failure->Kind) {
  case emulator::FaultKind::BadAddress:
  case emulator::FaultKind::BadJump:
    raiseMemoryFault(Failure->Address);
    return false;
  case emulator::FaultKind::StackOverflow:
    raiseMemoryFault(Work.Scratch->Address + Work.Scratch->Bytes.size());
    return false;
  case emulator::FaultKind::Trap:
    return raise(Exception::Trap);
  case emulator::FaultKind::LdsOutOfBounds:
    return raise(Exception::ApertureViolation);
  case emulator::FaultKind::EndlessLoop:
    // A card would go on for ever.
    while (!isStopping())
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return false;
  case emulator::FaultKind::UnsupportedInstruction:
    endProcess("the stand-in driver's emulator lacks " + Failure->Instruction);
  default:
    return raise(Exception::IllegalInstruction);
  }
}

const emulator::Program &ComputeQueue::programAround(uint64_t Address) {
  if (uint64_t Now = CacheInvalidations; std::exchange(SeenInvalidations, Now) != Now)
    Programs.clear();
  emulator::Region Home = On.Buffers.seenBy(On.Gpu).find(Address);
  std::unique_ptr<emulator::Program> &Cached = Programs[Home.Begin];
  if (!Cached)
    Cached = std::make_unique<emulator::Program>(
        On.Gpu.Model, Home.Begin,
        ArrayRef(reinterpret_cast<const uint8_t *>(Home.Host), Home.End - Home.Begin));
  return *Cached;
}

bool ComputeQueue::complete(hsa_signal_t Handle, uint64_t Start) {
  if (!Handle.handle)
    return true;
  auto *Signal = reach<amd_signal_t>(Handle.handle);
  if (!Signal)
    return false;
  if (Shared.queue_properties & AMD_QUEUE_PROPERTIES_ENABLE_PROFILING) {
    Signal->start_ts = Start;
    Signal->end_ts = gpuClock();
  }
  // Its waiter may destroy the signal as soon as the value has changed.
  uint32_t EventId = Signal->event_mailbox_ptr ? Signal->event_id : 0;
  std::atomic_ref(const_cast<int64_t &>(Signal->value)).fetch_sub(1);
  On.Interrupts.set(EventId);
  return true;
}

amd_signal_t *ComputeQueue::askRuntime(int64_t Request) {
  auto *Signal = reach<amd_signal_t>(Shared.queue_inactive_signal.handle);
  if (!Signal)
    return nullptr;
  std::atomic_ref(const_cast<int64_t &>(Signal->value)).store(Request);
  On.Interrupts.set(Signal->event_id);
  return Signal;
}

bool ComputeQueue::raise(Exception Code) {
  const auto &Header =
      *reinterpret_cast<HsaUserContextSaveAreaHeader *>(Given.ctx_save_restore_address);
  std::atomic_ref(*const_cast<HSAint64 *>(Header.ErrorReason)) |= int64_t{1}
                                                                  << (static_cast<int>(Code) - 1);
  On.Interrupts.set(Header.ErrorEventId);
  return false;
}

bool ComputeQueue::resetCard(uint32_t Cause) {
  kfd_event_data Details{};
  Details.hw_exception_data = {.reset_type = KFD_HW_EXCEPTION_WHOLE_GPU_RESET,
                               .reset_cause = Cause,
                               .memory_lost = 1,
                               .gpu_id = On.Gpu.id()};
  On.Interrupts.raise(KFD_IOC_EVENT_HW_EXCEPTION, Details);
  return false;
}

} // namespace headroom::stand_in
