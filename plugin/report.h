// Everything that the plugin says goes through here, to stderr. Any thread may call.
#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace headroom::plugin {

/// Message has neither the "headroom: " prefix nor a last newline. Further lines are indented.
void note(const llvm::Twine &Message);

/// Prints a warning, unless the same text has been printed before.
void warnOnce(const llvm::Twine &Message);

/// Whether LIBOMPTARGET_INFO, or the program since, has asked for launches to be described.
bool describesLaunches();
void setInfoBits(uint32_t Bits);

/// Ends the process with status 1, after flushing its output. Returning the failure to libomptarget
/// would bury the message under its own, and abort without a flush. No destructors run, as they may
/// offload to the device that has failed. If several threads fail, only the first is heard.
[[noreturn]] void fail(const llvm::Twine &Message);
[[noreturn]] void fail(llvm::Error Failure);

/// Has fail() call Action before it prints. Action must neither fail nor wait for a device.
void beforeFailure(std::function<void()> Action);

/// For when regions will find no device. Where offloading is mandatory libomptarget then aborts,
/// and flushes nothing, so from here on stdout is written line by line.
void expectHostAbort();

inline void orFail(llvm::Error Outcome) {
  if (Outcome)
    fail(std::move(Outcome));
}

template <typename Value> Value orFail(llvm::Expected<Value> Outcome) {
  if (!Outcome)
    fail(Outcome.takeError());
  return std::forward<Value>(*Outcome);
}

} // namespace headroom::plugin
