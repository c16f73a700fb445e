#include "soft_hsa/system.h"

#include "emulator/jit/compiler.h"
#include "soft_hsa/host_mistakes.h"
#include "soft_hsa/intercepted_queue.h"
#include "support/ending.h"
#include "support/message.h"

namespace headroom::soft_hsa {
namespace {

std::mutex LifetimeMutex;
unsigned InitCount = 0;
std::shared_ptr<System> Instance;
std::atomic<System *> Current = nullptr;

} // namespace

hsa_status_t System::acquire(void (*AfterStart)()) {
  std::lock_guard Lock(LifetimeMutex);
  if (InitCount == 0) {
    explainInternalFailures();
    llvm::Expected<Settings> Read = Settings::fromEnvironment();
    if (!Read) {
      explainToUser(toMessage(Read.takeError()));
      return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    // Waves will wait for it, and by then a library's constructor may hold the loader's lock.
    if (Read->Jit.When == emulator::jit::Mode::Always)
      emulator::jit::loadCompiler(Read->Jit.Library);
    ThreadPool::get();
    watchForHostMistakes();
    Instance = std::make_shared<System>(std::move(*Read));
    Current = Instance.get();
    AfterStart();
  }
  ++InitCount;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t System::release(void (*BeforeEnd)()) {
  std::lock_guard Lock(LifetimeMutex);
  if (InitCount == 0)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (--InitCount > 0)
    return HSA_STATUS_SUCCESS;
  BeforeEnd();
  for (uint64_t Handle : Instance->Queues.handles())
    Instance->closeQueue(Handle);
  Current = nullptr;
  Instance.reset();
  return HSA_STATUS_SUCCESS;
}

System *System::current() { return Current; }

System::System(Settings Wanted)
    : Wanted(std::move(Wanted)), Memory(
                                     [this] {
                                       for (GpuState &Each : Gpus)
                                         Each.View.invalidateCachedRegions();
                                     },
                                     static_cast<bool>(Watch::get().Checks)) {
  if (Memory.ledger() != nullptr)
    Checking.emplace(*Memory.ledger());
  if (Watch::get().Profiles)
    Profiling.emplace();
}

bool System::closeQueue(uint64_t Handle) {
  std::shared_ptr<InterceptedQueue> Front = InterceptedQueues.take(Handle);
  if (Front)
    Front->close();
  std::shared_ptr<Queue> Found = Queues.take(Handle);
  if (Found)
    Found->close();
  return Found != nullptr;
}

const std::deque<Agent> &System::agents() {
  std::call_once(AgentsChosen, [this] {
    Agents.emplace_back();
    for (const TargetId &Id : Wanted.chooseGpus(findProgramNeeds())) {
      const Agent &Gpu = Agents.emplace_back(Gpus.size(), Id, Wanted.Inject);
      Gpus.emplace_back(Memory, Gpu);
      Memory.charge(Gpu, Gpu.mainPool().Size - Wanted.Inject.freeBytes(Gpu.mainPool().Size));
    }
  });
  return Agents;
}

const Agent *System::findAgent(uint64_t Handle) {
  for (const Agent &Each : agents())
    if (Each.handle().handle == Handle)
      return &Each;
  return nullptr;
}

const Pool *System::findPool(hsa_amd_memory_pool_t Handle) {
  for (const Agent &Owner : agents())
    for (const Pool &Each : Owner.Pools)
      if (Each.handle().handle == Handle.handle)
        return &Each;
  return nullptr;
}

} // namespace headroom::soft_hsa
