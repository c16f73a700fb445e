#include "test/stand_in/driver.h"

#include "emulator/machine/registers.h"
#include "soft_hsa/threads/thread_pool.h"
#include "support/ending.h"
#include "support/scratch.h"
#include "test/stand_in/compute_queue.h"
#include "test/stand_in/copy_queue.h"

using namespace llvm;

namespace headroom::stand_in {
namespace {

constexpr uint32_t DoorbellCount = 1024;

/// Newer than Debian's linux/kfd_ioctl.h.
struct RuntimeEnableArguments {
  uint64_t Debugger;
  uint32_t Modes;
  uint32_t Capabilities;
};
constexpr unsigned RuntimeEnableNumber = 0x25;
/// Otherwise ROCr writes a core file of its own at every trap.
constexpr uint32_t DriverDumpsCore = 1U << 31;

/// Stands for the argument of whichever ioctl is being answered.
struct AnyArgument {
  void *Address;
  template <typename Call> Call &as() const { return *static_cast<Call *>(Address); }
  template <typename Call> operator Call &() const { return as<Call>(); }
};

template <typename Call> ArrayRef<uint32_t> cardsOf(const Call &Given) {
  return {reinterpret_cast<const uint32_t *>(Given.device_ids_array_ptr), Given.n_devices};
}

void readClocks(kfd_ioctl_get_clock_counters_args &Call) {
  timespec Now{};
  clock_gettime(CLOCK_BOOTTIME, &Now);
  Call.gpu_clock_counter = gpuClock();
  Call.system_clock_freq = std::nano::den;
  Call.cpu_clock_counter = Call.system_clock_counter = Now.tv_sec * std::nano::den + Now.tv_nsec;
}

} // namespace

Driver &Driver::get() {
  static Driver Only;
  return Only;
}

Driver::Driver() : ScratchPools(Described.Cards.size()) {
  explainInternalFailures();
  soft_hsa::ThreadPool::get();
  for (size_t Index = 0; Index < Described.Cards.size(); ++Index) {
    auto [Offset, Page] = Buffers.reserve(DoorbellCount * sizeof(uint64_t));
    DoorbellPages.push_back({Offset, reinterpret_cast<uint64_t *>(Page)});
  }
}

int Driver::control(unsigned long Request, void *Argument) {
  AnyArgument Call{Argument};
  // Structures have grown at their ends, so only the number tells requests apart.
  switch (_IOC_NR(Request)) {
  case _IOC_NR(AMDKFD_IOC_GET_VERSION):
    Call.as<kfd_ioctl_get_version_args>() = {1, 16};
    return 0;
  case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW):
    listApertures(Call);
    return 0;
  case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS):
    readClocks(Call);
    return 0;
  case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE):
    Call.as<kfd_ioctl_set_xnack_mode_args>().xnack_enabled = Described.HasXnack;
    return setting("HSA_XNACK") == "1" && !Described.HasXnack ? EPERM : 0;
  case RuntimeEnableNumber:
    Call.as<RuntimeEnableArguments>().Capabilities = DriverDumpsCore;
    return 0;

  case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU):
    return allocate(Call);
  case _IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU):
    return Buffers.free(Call.as<kfd_ioctl_free_memory_of_gpu_args>().handle);
  case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU): {
    kfd_ioctl_map_memory_to_gpu_args &Map = Call;
    return Buffers.map(Map.handle, cardsOf(Map), Map.n_success);
  }
  case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU): {
    kfd_ioctl_unmap_memory_from_gpu_args &Unmap = Call;
    return Buffers.unmap(Unmap.handle, cardsOf(Unmap), Unmap.n_success);
  }
  case _IOC_NR(AMDKFD_IOC_AVAILABLE_MEMORY): {
    kfd_ioctl_get_available_memory_args &Query = Call;
    Query.available = Buffers.available(*Described.find(Query.gpu_id));
    // Otherwise ROCr sets scratch aside when it makes a queue, and cannot do without that.
    if (Described.Inject.NoScratch)
      Query.available = std::min<uint64_t>(Query.available, 8 * ScratchReserveBytes);
    return 0;
  }
  case _IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA): {
    kfd_ioctl_set_scratch_backing_va_args &Pool = Call;
    const Card &Owner = *Described.find(Pool.gpu_id);
    ScratchGeometry Geometry{.ComputeUnits = Owner.Model.ComputeUnits,
                             .Xccs = Owner.Model.xccCount()};
    ScratchPools[Owner.Index] = {Pool.va_addr << 16, Geometry.poolBytes()};
    return 0;
  }
  case _IOC_NR(AMDKFD_IOC_SVM): {
    // With XNACK every page is in reach already.
    kfd_ioctl_svm_args &Range = Call;
    if (Range.nattr && Range.attrs[0].type == KFD_IOCTL_SVM_ATTR_CLR_FLAGS &&
        Range.attrs[0].value & KFD_IOCTL_SVM_FLAG_COHERENT)
      logEvent("coarse-grained from now on: " + Twine(Range.size) + " bytes");
    return Described.HasXnack ? 0 : EPERM;
  }

  case _IOC_NR(AMDKFD_IOC_CREATE_EVENT):
    return Interrupts.create(Call) ? 0 : ENOSPC;
  case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT):
    Interrupts.destroy(Call.as<kfd_ioctl_destroy_event_args>().event_id);
    return 0;
  case _IOC_NR(AMDKFD_IOC_SET_EVENT):
    Interrupts.set(Call.as<kfd_ioctl_set_event_args>().event_id);
    return 0;
  case _IOC_NR(AMDKFD_IOC_RESET_EVENT):
    Interrupts.reset(Call.as<kfd_ioctl_reset_event_args>().event_id);
    return 0;
  case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS):
    return Interrupts.wait(Call) ? 0 : EINVAL;

  case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE):
    return createQueue(Call);
  case _IOC_NR(AMDKFD_IOC_ALLOC_QUEUE_GWS):
    Call.as<kfd_ioctl_alloc_queue_gws_args>().first_gws = 0;
    return 0;
  case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE):
    return destroyQueue(Call.as<kfd_ioctl_destroy_queue_args>().queue_id);

  // Caches, tiles, trap handlers and masks are not modelled, and a queue that ROCr suspends has
  // stopped.
  case _IOC_NR(AMDKFD_IOC_GET_TILE_CONFIG):
  case _IOC_NR(AMDKFD_IOC_ACQUIRE_VM):
  case _IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY):
  case _IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER):
  case _IOC_NR(AMDKFD_IOC_SET_CU_MASK):
  case _IOC_NR(AMDKFD_IOC_UPDATE_QUEUE):
    return 0;
  default:
    return ENOTTY;
  }
}

void Driver::listApertures(kfd_ioctl_get_process_apertures_new_args &Call) const {
  auto *List =
      reinterpret_cast<kfd_process_device_apertures *>(Call.kfd_process_device_apertures_ptr);
  Call.num_of_nodes = std::min<size_t>(Call.num_of_nodes, Described.Cards.size());
  constexpr uint64_t Lds = uint64_t{emulator::SharedAperture} << 32;
  constexpr uint64_t Scratch = uint64_t{emulator::PrivateAperture} << 32;
  for (uint32_t Index = 0; Index < Call.num_of_nodes; ++Index)
    List[Index] = {.lds_base = Lds,
                   .lds_limit = Lds + UINT32_MAX,
                   .scratch_base = Scratch,
                   .scratch_limit = Scratch + UINT32_MAX,
                   .gpuvm_base = 1 << 24,
                   .gpuvm_limit = (uint64_t{1} << 47) - 1,
                   .gpu_id = Described.Cards[Index].id(),
                   .pad = 0};
}

int Driver::allocate(kfd_ioctl_alloc_memory_of_gpu_args &Call) {
  if (const Card *Owner = Described.find(Call.gpu_id); Owner && Described.Inject.NoScratch) {
    auto [Begin, Size] = ScratchPools[Owner->Index];
    if (Call.va_addr - Begin < Size)
      return ENOMEM;
  }
  return Buffers.allocate(Call);
}

int Driver::createQueue(kfd_ioctl_create_queue_args &Call) {
  const Card *Owner = Described.find(Call.gpu_id);
  std::scoped_lock Lock(Mutex);
  uint32_t Id = 0;
  while (Queues.contains(Id))
    ++Id;
  if (!Owner || Id >= DoorbellCount)
    return EINVAL;
  if (Described.Inject.NoQueues)
    return ENOMEM;

  const Doorbells &Page = DoorbellPages[Owner->Index];
  Hardware On{Buffers, Interrupts, *Owner, Page.Words[Id]};
  if (Call.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL)
    Queues[Id] = std::make_unique<ComputeQueue>(On, Call);
  else if (Call.queue_type == KFD_IOC_QUEUE_TYPE_SDMA)
    Queues[Id] = std::make_unique<CopyQueue>(On, Call);
  else
    return EINVAL;
  if (!Queues[Id]->start()) {
    Queues.erase(Id);
    return ENOMEM;
  }
  Call.queue_id = Id;
  Call.doorbell_offset = Page.FileOffset + Id * sizeof(uint64_t);
  return 0;
}

int Driver::destroyQueue(uint32_t Id) {
  std::scoped_lock Lock(Mutex);
  auto Node = Queues.extract(Id);
  if (!Node)
    return EINVAL;
  Node.mapped()->stop();
  return 0;
}

} // namespace headroom::stand_in
