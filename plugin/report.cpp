#include "plugin/report.h"

#include "include/plugin_api.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <atomic>
#include <cstdio>
#include <iostream>
#include <mutex>
#include <unistd.h>

using namespace llvm;

namespace headroom::plugin {
namespace {

struct ReportState {
  std::mutex WarningsMutex;
  StringSet<> Warnings;
  /// A failing thread never unlocks this.
  std::mutex FailureMutex;
  std::vector<std::function<void()>> FailureActions;
};

} // namespace

/// Never destroyed, as programs may offload until their last destructor.
static ReportState &reportState() {
  static auto *State = new ReportState;
  return *State;
}

static std::atomic<uint32_t> CurrentInfoBits = 0;

void note(const Twine &Message) {
  // One call, so that the lines of different threads do not mix.
  std::fputs(("headroom: " + Message + "\n").str().c_str(), stderr);
}

void warnOnce(const Twine &Message) {
  std::string Text = Message.str();
  std::scoped_lock Lock(reportState().WarningsMutex);
  if (reportState().Warnings.insert(Text).second)
    note("warning: " + Text);
}

bool describesLaunches() {
  return CurrentInfoBits.load(std::memory_order_relaxed) & omp::InfoKernelBit;
}

void setInfoBits(uint32_t Bits) { CurrentInfoBits.store(Bits, std::memory_order_relaxed); }

void beforeFailure(std::function<void()> Action) {
  std::scoped_lock Lock(reportState().FailureMutex);
  reportState().FailureActions.push_back(std::move(Action));
}

void expectHostAbort() {
  std::fflush(stdout);
  setlinebuf(stdout);
}

void fail(const Twine &Message) {
  reportState().FailureMutex.lock();
  for (const std::function<void()> &Action : reportState().FailureActions)
    Action();
  // A thread that is waiting for the device may hold stdout's lock for good.
  fflush_unlocked(stdout);
  if (ftrylockfile(stdout) == 0) {
    std::cout.flush();
    funlockfile(stdout);
  }
  note(Message);

  // The other streams are locked one by one, and a thread that is reading may hold one.
  alarm(3);
  std::clog.flush();
  std::fflush(nullptr);
  _exit(1);
}

void fail(Error Failure) {
  SmallVector<std::string> Messages;
  handleAllErrors(std::move(Failure),
                  [&](const ErrorInfoBase &Each) { Messages.push_back(Each.message()); });
  fail(join(Messages, "\nheadroom: "));
}

} // namespace headroom::plugin
