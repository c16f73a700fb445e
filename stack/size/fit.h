// Fits a launch's stacks into the scratch that there is, by giving up depth or teams.
#pragma once

#include "stack/size/rule.h"
#include "support/scratch.h"

namespace headroom {

/// What an unbounded kernel keeps by default for as long as one team can have it.
inline constexpr uint32_t DeepStack = 64 << 10;

struct LaunchToFit {
  StackNeed Need{};
  /// With the stack that wantedStackSize() gives, which is not 0.
  ScratchRequest Wanted{};
  bool MayHaveFewerTeams = false;
  /// Whether the program has asked for this many, and so should lose depth before it loses them.
  bool HasTeamsClause = false;
};

struct FittedLaunch {
  uint32_t StackBytes = 0;
  uint32_t Teams = 0;
  ScratchGrant Scratch{};
};

/// A default stack gives up, in this order: its depth beyond LeastDefaultRoom, teams, and the rest
/// of its room. Before that, an unbounded one gives up teams down to one for four compute units,
/// its depth beyond DeepStack, and the other teams. Any other stack gives up only teams. Nothing if
/// the launch cannot run even so. FreeMemory is that of the device, of which depth alone may take
/// half.
std::optional<FittedLaunch> fitLaunch(const LaunchToFit &Launch, const ScratchGeometry &Gpu,
                                      const ScratchRoom &Room, uint64_t FreeMemory);

/// For a launch whose grid and queue are not ours to choose. The deepest stack up to Wanted's for
/// which ROCr takes at most Share, or else Least.
uint32_t stackWithinShare(ScratchRequest Wanted, uint32_t Least, const ScratchGeometry &Gpu,
                          uint64_t Share);

/// For advice. Each is 0 if there is none.
uint32_t largestStackThatFits(ScratchRequest Request, const ScratchGeometry &Gpu,
                              const ScratchRoom &Room);
uint32_t mostTeamsThatFit(ScratchRequest Request, const ScratchGeometry &Gpu,
                          const ScratchRoom &Room);

} // namespace headroom
