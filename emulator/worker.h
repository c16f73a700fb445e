// One thread's share of a dispatch.
#pragma once

#include "emulator/dispatch.h"
#include "emulator/stall_watch.h"

namespace headroom::emulator {

/// It runs one workgroup at a time, unless that one keeps polling or is blocked: it may be waiting
/// for a workgroup that has not started, and which on hardware would have.
class Worker {
public:
  Worker(Dispatch &Shared, const WorkContext &Context) : Shared(Shared), Context(Context) {}

  void run();

  /// Frees the waves that this thread has kept.
  static void releasePool();

private:
  /// The rounds of polling, with no workgroup finishing, after which more are let in.
  static constexpr unsigned Patience = 256;

  /// Bounds the memory of a launch whose workgroups all poll for long, as hardware's occupancy
  /// does.
  size_t maxResident() const;
  /// Whether the GPU has room for the waves of one more workgroup.
  bool anotherFits() const;
  /// Only a workgroup that has not started, or another worker's, can release the resident ones.
  void unblock();
  void watchTime(std::chrono::duration<double> Limit);
  void watchForStall();
  /// A worker that finds no scratch free leaves the rest to those that hold it.
  bool admit();
  /// Returns whether every resident workgroup is blocked.
  bool runRound();

  /// The first Resident are running. The rest wait to be reused, by later dispatches too.
  /// Registering a destructor would take the loader's lock, which a library that offloads from its
  /// constructor holds while it waits for us.
  [[clang::no_destroy]] static thread_local std::vector<Workgroup> Pool;
  size_t Resident = 0;
  unsigned PollingRounds = 0;
  StallWatch Watch;
  Dispatch &Shared;
  const WorkContext &Context;
};

} // namespace headroom::emulator
