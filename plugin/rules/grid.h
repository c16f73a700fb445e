// How many teams a launch gets, and how many threads in each.
#pragma once

#include "include/device_runtime.h"
#include "launch/grid.h"
#include "plugin/rules/settings.h"

namespace headroom::plugin {

struct DeviceLimits {
  uint32_t ComputeUnits = 0;
  uint32_t MaxWorkgroupSize = 0;
  /// In work-items.
  uint32_t MaxGridSize = 0;
  uint32_t LdsBytes = 0;
};

/// What the compiler fixed about a kernel's teams.
struct TeamBounds {
  omp::KernelEnvironment Environment{};
  uint32_t WaveSize = 64;
  /// The workgroup size up to which its code is sound.
  uint32_t CompiledWorkgroupSize = 1024;
  /// For generic mode: false if it is known to start no parallel region.
  bool MayFork = true;
};

/// What a region's clauses and loop ask for. 0 means nothing in particular.
struct GridRequest {
  uint32_t Teams = 0;
  uint32_t Threads = 0;
  uint64_t Trips = 0;
};

/// A bare kernel gets what it asks for, however large. Any other gets a grid that the device can
/// run, or an error that does not name the kernel.
llvm::Expected<Grid> chooseGrid(const TeamBounds &Kernel, GridRequest Request,
                                const DeviceLimits &Device, const Settings &Chosen);

/// Whether the launch may run with fewer teams than chooseGrid() gave it. Up to OpenMP 5.0 a
/// num_teams clause is an upper bound, and from 5.1 on it is exact; clang does not say which it
/// meant. So a clause gives way only where the teams share out a loop, which any number completes.
inline bool mayHaveFewerTeams(const TeamBounds &Kernel, GridRequest Request) {
  return Kernel.Environment.Mode != omp::ExecutionMode::Bare && (!Request.Teams || Request.Trips);
}

} // namespace headroom::plugin
