#include "plugin/rules/grid.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;
using headroom::omp::ExecutionMode;

namespace headroom::plugin {

static constexpr uint32_t DefaultThreads = 256;

/// Limits of 0 or less are unset.
static uint64_t atMost(uint64_t Value, int64_t Limit) {
  return Limit > 0 ? std::min<uint64_t>(Value, Limit) : Value;
}

static uint64_t defaultTeams(const DeviceLimits &Device, const Settings &Chosen) {
  return Chosen.Teams ? Chosen.Teams : uint64_t{Chosen.TeamsPerComputeUnit} * Device.ComputeUnits;
}

static uint32_t largestTeam(const TeamBounds &Kernel, GridRequest Request,
                            const DeviceLimits &Device, const Settings &Chosen) {
  // The user's limits count workers, and the wave of a generic kernel's main thread holds none.
  uint64_t MainWave = Kernel.Environment.Mode == ExecutionMode::Generic ? Kernel.WaveSize : 0;
  uint64_t Threads = std::max<int64_t>(DefaultThreads, Kernel.Environment.MinThreads);
  if (Request.Threads)
    Threads = Request.Threads + MainWave;
  if (Chosen.ThreadLimit)
    Threads = atMost(Threads, Chosen.ThreadLimit + MainWave);
  Threads = atMost(Threads, Kernel.Environment.MaxThreads);
  return atMost(Threads, std::min(Kernel.CompiledWorkgroupSize, Device.MaxWorkgroupSize));
}

/// With less than a wave, DeviceRTL reckons a negative number of workers and skips every parallel
/// region. With exactly one, it runs them on the main thread while the other lanes leave at once.
static Expected<uint32_t> fillMainWave(const TeamBounds &Kernel, uint32_t Threads) {
  if (Threads >= Kernel.WaveSize || !Kernel.MayFork)
    return Threads;
  // Code for one thread does not read its id, so every lane would act as the main thread.
  if (Kernel.CompiledWorkgroupSize == 1)
    return createStringError("it was compiled for teams of 1 thread in generic mode, where "
                             "parallel regions need a whole wave of " +
                             Twine(Kernel.WaveSize) +
                             " and would be skipped\n  raise thread_limit or num_threads to 2 or "
                             "more, or take the parallel construct out");
  return Kernel.WaveSize;
}

/// Smaller teams spread a short loop over more compute units. Each team of a reduction takes a turn
/// at one counter, so those shrink only as far as one team covers the loop.
static uint32_t shrinkForShortLoop(const TeamBounds &Kernel, uint32_t Threads, uint64_t Trips,
                                   uint64_t Teams, const Settings &Chosen) {
  uint64_t TripsPerTeam = divideCeil(Trips, Kernel.Environment.reductionBytes() ? 1 : Teams);
  if (TripsPerTeam >= Threads)
    return Threads;
  uint64_t Least =
      Chosen.MinThreadsForShortLoops ? Chosen.MinThreadsForShortLoops : Kernel.WaveSize;
  Least = std::max<int64_t>(Least, Kernel.Environment.MinThreads);
  return std::min<uint64_t>(Threads, std::max(Least, PowerOf2Ceil(TripsPerTeam)));
}

Expected<Grid> chooseGrid(const TeamBounds &Kernel, GridRequest Request, const DeviceLimits &Device,
                          const Settings &Chosen) {
  ExecutionMode Mode = Kernel.Environment.Mode;
  if (Mode == ExecutionMode::Bare)
    return Grid{Request.Teams, Request.Threads};

  // Clang passes -1 for a limit that it leaves to the runtime.
  if (Request.Threads == UINT32_MAX)
    Request.Threads = 0;
  uint32_t Threads = largestTeam(Kernel, Request, Device, Chosen);
  if (Mode == ExecutionMode::Generic)
    if (Error Refusal = fillMainWave(Kernel, Threads).moveInto(Threads))
      return Refusal;

  uint64_t Teams = Request.Teams ? Request.Teams : defaultTeams(Device, Chosen);
  if (!Request.Teams && Request.Trips) {
    if (Mode == ExecutionMode::Spmd && !Request.Threads)
      Threads = shrinkForShortLoop(Kernel, Threads, Request.Trips, Teams, Chosen);
    // In the other modes an iteration is a whole team's work.
    Teams = std::min(Teams, divideCeil(Request.Trips, Mode == ExecutionMode::Spmd ? Threads : 1));
  }
  Teams = atMost(Teams, Kernel.Environment.MaxTeams);
  Teams = atMost(Teams, std::min<uint32_t>(Device.MaxGridSize / Threads, INT32_MAX));
  return Grid{static_cast<uint32_t>(Teams), Threads};
}

} // namespace headroom::plugin
