#include "soft_hsa/failures.h"

#include "soft_hsa/threads/thread_pool.h"
#include "support/message.h"
#include "support/surroundings.h"

#include <cstdlib>

namespace headroom::soft_hsa {

void explainToUser(const llvm::Twine &Message) {
  flushStdoutIfFree();
  tellUser(Message + rankLine());
}

void Failures::setObserver(const hsa_queue_t *Ring, diagnostics::KernelObserver Callback,
                           void *Context) {
  std::lock_guard Lock(Mutex);
  if (Callback)
    Observers[Ring] = {Callback, Context};
  else
    Observers.erase(Ring);
}

bool Failures::notifyObserver(const diagnostics::KernelReport &Report) const {
  std::unique_lock Lock(Mutex);
  auto Found = Observers.find(Observers.contains(Report.Queue) ? Report.Queue : nullptr);
  if (Found == Observers.end())
    return false;
  auto [Callback, Context] = Found->second;
  Lock.unlock();
  Callback(Report, Context);
  return true;
}

void Failures::addEventHandler(hsa_amd_system_event_callback_t Callback, void *Context) {
  std::lock_guard Lock(Mutex);
  EventHandlers.emplace_back(Callback, Context);
}

void Failures::raiseMemoryFault(const Agent &Gpu, uint64_t Address, bool IsReadOnly) const {
  hsa_amd_event_t Event{};
  Event.event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT;
  // The driver knows only the page.
  Event.memory_fault = {Gpu.handle(), Address - Address % PageSize,
                        IsReadOnly ? HSA_AMD_MEMORY_FAULT_READ_ONLY
                                   : HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT};
  raise(Event, "memory fault");
}

void Failures::raiseReset(const Agent &Gpu, hsa_amd_hw_exception_reset_cause_t Cause) const {
  hsa_amd_event_t Event{};
  Event.event_type = HSA_AMD_GPU_HW_EXCEPTION_EVENT;
  Event.hw_exception = {Gpu.handle(), HSA_AMD_HW_EXCEPTION_RESET_TYPE_OTHER, Cause};
  raise(Event, "reset");
}

void Failures::raise(const hsa_amd_event_t &Event, const char *Name) const {
  std::lock_guard Lock(Mutex);
  postCallback([Event, Name, Handlers = EventHandlers] {
    bool Handled = false;
    for (auto [Callback, Context] : Handlers)
      Handled |= Callback(&Event, Context) == HSA_STATUS_SUCCESS;
    if (!Handled) {
      explainToUser(llvm::Twine("no handler took the GPU's ") + Name + ", so the program ends");
      std::abort();
    }
  });
}

} // namespace headroom::soft_hsa
