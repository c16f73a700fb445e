#include "test/stand_in/ring.h"

#include <sys/prctl.h>

using namespace std::chrono_literals;
using headroom::emulator::Region;

namespace headroom::stand_in {

/// What a doorbell holds until it is rung. No index gets that far.
static constexpr uint64_t Silent = UINT64_MAX;

Ring::Ring(const Hardware &On, const kfd_ioctl_create_queue_args &Given) : On(On), Given(Given) {
  On.Doorbell = Silent;
}

bool Ring::start() {
  return Reader.emplace([this] { run(); }).hasStarted();
}

void Ring::stop() {
  Stopping = true;
  interrupt();
  Reader->wait();
}

void Ring::run() {
  pthread_setname_np(pthread_self(), "stand-in-ring");
  prctl(PR_SET_TIMERSLACK, 1000);
  auto *Read = reach<uint64_t>(Given.read_pointer_address);
  auto *Written = reach<uint64_t>(Given.write_pointer_address);
  std::atomic_ref Doorbell(On.Doorbell);
  std::optional<uint64_t> Next = 0;
  while (Read && Written && waitUntil([&] { return Doorbell != Silent; })) {
    Doorbell.exchange(Silent);
    for (uint64_t End = std::atomic_ref(*Written); *Next < End;) {
      On.Buffers.forgetHostMappings();
      Next = execute(*Next);
      if (!Next)
        return;
      std::atomic_ref(*Read).store(*Next);
    }
  }
}

bool Ring::waitUntil(llvm::function_ref<bool()> Condition) const {
  // The longer it has waited, the less often it looks, so that idle rings leave the cores alone.
  for (std::chrono::microseconds Pause = 10us; !Condition();
       Pause = std::min(Pause + Pause / 4, 2000us)) {
    if (Stopping)
      return false;
    std::this_thread::sleep_for(Pause);
  }
  return true;
}

std::span<std::byte> Ring::reach(uint64_t Address, uint64_t Bytes, bool Writes) const {
  Region Found = On.Buffers.seenBy(On.Gpu).find(Address);
  if (Found.Rights < (Writes ? Region::Access::NoAtomics : Region::Access::ReadOnly) ||
      Bytes > Found.End - Address) {
    raiseMemoryFault(Address);
    return {};
  }
  return {Found.Host + (Address - Found.Begin), Found.End - Address};
}

void Ring::raiseMemoryFault(uint64_t Address) const {
  bool IsReadOnly = On.Buffers.seenBy(On.Gpu).find(Address).Rights == Region::Access::ReadOnly;
  kfd_event_data Details{};
  Details.memory_exception_data.failure.NotPresent = !IsReadOnly;
  Details.memory_exception_data.failure.ReadOnly = IsReadOnly;
  Details.memory_exception_data.va = Address - Address % getpagesize();
  Details.memory_exception_data.gpu_id = On.Gpu.id();
  On.Interrupts.raise(KFD_IOC_EVENT_MEMORY, Details);
}

} // namespace headroom::stand_in
