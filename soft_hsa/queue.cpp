#include "soft_hsa/queue.h"

#include "emulator/machine/registers.h"
#include "soft_hsa/host_mistakes.h"

#include <cstring>

namespace headroom::soft_hsa {

static constexpr uint64_t PacketSize = sizeof(hsa_kernel_dispatch_packet_t);

static std::atomic_ref<uint64_t> sharedIndex(const volatile uint64_t &Field) {
  return std::atomic_ref(const_cast<uint64_t &>(Field));
}

std::atomic_ref<uint64_t> writeIndex(const hsa_queue_t *Ring) {
  return sharedIndex(reinterpret_cast<const amd_queue_t *>(Ring)->write_dispatch_id);
}

std::atomic_ref<uint64_t> readIndex(const hsa_queue_t *Ring) {
  return sharedIndex(reinterpret_cast<const amd_queue_t *>(Ring)->read_dispatch_id);
}

hsa_kernel_dispatch_packet_t &slotAt(const hsa_queue_t *Ring, uint64_t Id) {
  return static_cast<hsa_kernel_dispatch_packet_t *>(Ring->base_address)[Id % Ring->size];
}

std::atomic_ref<uint16_t> headerAt(const hsa_queue_t *Ring, uint64_t Id) {
  return std::atomic_ref(slotAt(Ring, Id).header);
}

std::shared_ptr<Queue> Queue::create(System &Runtime, const Agent &Gpu, uint32_t Size,
                                     hsa_queue_type32_t Type, ErrorHandler OnError) {
  static std::atomic<uint64_t> NextId = 0;
  // Kernels read both the queue and their packet, so one allocation in their reach holds the two.
  uint64_t Address = 0;
  if (Runtime.Memory.allocate(Runtime.cpu().mainPool(), PageSize + Size * PacketSize, Address))
    return nullptr;
  Runtime.Memory.allow(Address, Gpu.bit());
  Runtime.stateOf(Gpu).Scratch.reserve();

  auto *Shared = new (reinterpret_cast<void *>(Address)) amd_queue_t{};
  auto Fresh = std::make_shared<Queue>(Runtime, Gpu, *Shared, OnError);
  Signal &Doorbell =
      Signal::createDoorbell([Self = Fresh.get()](uint64_t Id) { Self->ringDoorbell(Id); });
  Shared->group_segment_aperture_base_hi = emulator::SharedAperture;
  Shared->private_segment_aperture_base_hi = emulator::PrivateAperture;
  Shared->hsa_queue = {.type = Type,
                       .features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH,
                       .base_address = reinterpret_cast<void *>(Address + PageSize),
                       .doorbell_signal = Doorbell.handle(),
                       .size = Size,
                       .reserved1 = 0,
                       .id = NextId++};
  std::memset(Shared->hsa_queue.base_address, 0, Size * PacketSize);
  for (uint32_t Slot = 0; Slot < Size; ++Slot)
    headerAt(Fresh->ring(), Slot).store(HSA_PACKET_TYPE_INVALID, std::memory_order_relaxed);
  return Fresh;
}

void Queue::close() {
  std::unique_lock Lock(Mutex);
  Closed = true;
  suspend();
  KernelEnded.wait(Lock, [this] { return llvm::none_of(Packets, std::mem_fn(&Packet::Running)); });
  Runtime->stateOf(Gpu).Scratch.giveBack(Scratch);
  Runtime->Reports.setObserver(Handle, nullptr, nullptr);
  Signal::from(ring()->doorbell_signal)->destroy();
  Runtime->Memory.free(reinterpret_cast<uint64_t>(&Shared));
}

void Queue::ringDoorbell(uint64_t Id) {
  refuseAfterFork();
  std::lock_guard Lock(Mutex);
  Announced = std::max(Announced, Id + 1);
  readPackets();
  launchPackets();
}

/// Stops at a slot that another producer has yet to publish: its own doorbell will follow.
void Queue::readPackets() {
  for (; Read < Announced && Packets.size() < ring()->size; ++Read) {
    if ((headerAt(ring(), Read).load(std::memory_order_acquire) & 0xff) == HSA_PACKET_TYPE_INVALID)
      return;
    Packets.push_back(
        {.Id = Read, .Place = Scheduler::get().takeTicket(), .Dispatch = slotAt(ring(), Read)});
  }
}

void Queue::launchPackets() {
  for (; Launched < Read && !IsHeldBack && !Suspended; ++Launched) {
    Packet &Next = Packets[Launched - Packets.front().Id];
    Next.NeedsScratch = lacksScratchFor(Next);
    if ((Next.hasBarrierBit() || Next.NeedsScratch) && &Next != &Packets.front())
      return;
    IsHeldBack = Next.NeedsScratch;
    launch(Next);
  }
}

bool Queue::lacksScratchFor(const Packet &Next) const {
  if (Next.type() != HSA_PACKET_TYPE_KERNEL_DISPATCH || !Next.Dispatch.private_segment_size)
    return false;
  std::shared_ptr<const LoadedSymbol> Code = Runtime->Kernels.find(Next.Dispatch.kernel_object);
  return Code && !Scratch.covers(Next.Dispatch.private_segment_size, Code->Kernel->waveSize());
}

void Queue::launch(Packet &Next) {
  Task Post = [Self = shared_from_this(), &Next] {
    bool IsKernel = Next.type() == HSA_PACKET_TYPE_KERNEL_DISPATCH;
    Scheduler::get().post(Next.Place, IsKernel ? Length::Any : Length::Brief,
                          [Self, &Next] { Self->execute(Next); });
  };
  auto Refuse = [this](const llvm::Twine &Reason) {
    explainToUser("the software GPU refused a packet: " + Reason);
    fail({HSA_STATUS_ERROR_INVALID_PACKET_FORMAT});
  };
  auto IsStale = [](hsa_signal_t Given) { return Given.handle && !Signal::from(Given); };

  if (IsStale(Next.Dispatch.completion_signal))
    return Refuse("its completion signal was destroyed");
  if (Next.type() == HSA_PACKET_TYPE_KERNEL_DISPATCH)
    return Post();
  if (Next.isValueBarrier()) {
    const hsa_amd_barrier_value_packet_t &Given = Next.ValueBarrier;
    if (IsStale(Given.signal))
      return Refuse("the signal that it depends on was destroyed");
    IsHeldBack = true;
    Signal *Awaited = Signal::from(Given.signal);
    SignalCondition Wanted{static_cast<hsa_signal_condition_t>(Given.cond), Given.value,
                           Given.mask};
    return Awaited ? Awaited->watch(Wanted, [Post](auto) { Post(); }) : Post();
  }
  if (Next.type() != HSA_PACKET_TYPE_BARRIER_AND && Next.type() != HSA_PACKET_TYPE_BARRIER_OR)
    return Refuse("type " + llvm::Twine(Next.type()) + " is neither a dispatch nor a barrier");
  if (llvm::any_of(Next.Barrier.dep_signal, IsStale))
    return Refuse("a signal that it depends on was destroyed");

  IsHeldBack = true;
  SignalList Dependencies;
  for (hsa_signal_t Each : Next.Barrier.dep_signal)
    if (Signal *Awaited = Signal::from(Each))
      Dependencies.push_back(Awaited);
  if (Next.type() == HSA_PACKET_TYPE_BARRIER_AND)
    afterAll(std::move(Dependencies), std::move(Post));
  else
    afterAny(Dependencies, std::move(Post));
}

void Queue::execute(Packet &Next) {
  uint64_t Start = Profiling ? timestamp() : 0;
  std::unique_lock Lock(Mutex);
  if (Suspended)
    return;

  if (Next.type() == HSA_PACKET_TYPE_KERNEL_DISPATCH) {
    PacketEnd End = dispatch(Next, Lock);
    if (Suspended)
      return KernelEnded.notify_all();
    if (End.hasFailed())
      return fail(End);
  } else {
    IsHeldBack = false;
  }

  // Whoever sees the signal finds the slot given back, and no later packet started before it.
  Signal *Completion = Signal::from(Next.Dispatch.completion_signal);
  retire(Next);
  if (Completion)
    Completion->complete(Start);
  readPackets();
  launchPackets();
}

PacketEnd Queue::dispatch(Packet &Next, std::unique_lock<std::mutex> &Lock) {
  KernelRun Run(*Runtime, Gpu, *ring(), *Handle, Next.Id, Next.Dispatch);
  if (Next.NeedsScratch)
    Run.obtainScratch(Scratch);
  bool HasScratchOnce = Next.NeedsScratch && !Scratch.Grant.IsKept;
  if (Next.NeedsScratch && !HasScratchOnce) {
    IsHeldBack = false;
    launchPackets();
  }

  Next.Running = &Run;
  Lock.unlock();
  PacketEnd End = Run.run();
  Lock.lock();
  Next.Running = nullptr;

  if (HasScratchOnce) {
    Runtime->stateOf(Gpu).Scratch.giveBack(Scratch);
    IsHeldBack = false;
  }
  return End;
}

void Queue::retire(Packet &Finished) {
  Finished.Done = true;
  for (; !Packets.empty() && Packets.front().Done; Packets.pop_front()) {
    headerAt(ring(), Packets.front().Id).store(HSA_PACKET_TYPE_INVALID, std::memory_order_relaxed);
    readIndex(ring()).store(Packets.front().Id + 1, std::memory_order_release);
  }
}

void Queue::suspend() {
  Suspended = true;
  for (Packet &Each : Packets)
    if (Each.Running)
      Each.Running->cancel();
}

void Queue::fail(const PacketEnd &End) {
  suspend();
  if (End.FaultAddress)
    return Runtime->Reports.raiseMemoryFault(Gpu, *End.FaultAddress, End.IsReadOnly);
  if (End.Reset)
    return Runtime->Reports.raiseReset(Gpu, *End.Reset);
  postCallback([Self = shared_from_this(), Status = End.QueueError] {
    if (Self->Closed)
      return;
    if (Self->OnError.Callback)
      return Self->OnError.Callback(Status, Self->Handle, Self->OnError.Context);
    explainToUser("a queue without an error callback failed, so the program ends");
    std::abort();
  });
}

} // namespace headroom::soft_hsa
