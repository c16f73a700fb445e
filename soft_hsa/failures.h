// How the client, and through it the user, hears that a kernel or a copy has failed.
#pragma once

#include "include/diagnostics.h"
#include "soft_hsa/agent.h"

#include "llvm/ADT/Twine.h"

#include <map>
#include <mutex>

namespace headroom::soft_hsa {

/// Writes a message to stderr, after the program's own output: most clients abort next.
void explainToUser(const llvm::Twine &Message);

/// Any thread may call.
class Failures {
public:
  /// Ring is null for all queues that have no observer of their own. A null Callback removes one.
  void setObserver(const hsa_queue_t *Ring, diagnostics::KernelObserver Callback, void *Context);
  /// Returns false if no client observes kernels, so that explaining is left to us.
  bool notifyObserver(const diagnostics::KernelReport &Report) const;

  void addEventHandler(hsa_amd_system_event_callback_t Callback, void *Context);
  /// These call the system event handlers on the callback thread. As ROCr does, they then abort
  /// the process unless one of them returned success.
  void raiseMemoryFault(const Agent &Gpu, uint64_t Address, bool IsReadOnly) const;
  void raiseReset(const Agent &Gpu, hsa_amd_hw_exception_reset_cause_t Cause) const;

private:
  void raise(const hsa_amd_event_t &Event, const char *Name) const;

  mutable std::mutex Mutex;
  std::map<const hsa_queue_t *, std::pair<diagnostics::KernelObserver, void *>> Observers;
  std::vector<std::pair<hsa_amd_system_event_callback_t, void *>> EventHandlers;
};

} // namespace headroom::soft_hsa
