#include "stack/size/fit.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;

namespace headroom {

/// The greatest value from Low to High that holds, or 0. Those that hold come first.
static uint64_t lastThatHolds(uint64_t Low, uint64_t High, function_ref<bool(uint64_t)> Holds) {
  if (Low > High || Holds(High))
    return Low > High ? 0 : High;
  uint64_t Found = 0;
  while (Low < High) {
    uint64_t Middle = (Low + High) / 2;
    if (Holds(Middle))
      Low = (Found = Middle) + 1;
    else
      High = Middle;
  }
  return Found;
}

uint32_t largestStackThatFits(ScratchRequest Request, const ScratchGeometry &Gpu,
                              const ScratchRoom &Room) {
  uint32_t Granule = Gpu.granule(Request.WaveSize);
  uint32_t Most = alignDown(Request.StackBytes, Granule);
  auto Fits = [&](uint64_t Bytes) {
    Request.StackBytes = Bytes;
    return grantScratch(Gpu, Request, Room).has_value();
  };
  auto LargestBetween = [&](uint32_t Above, uint32_t UpTo) -> uint32_t {
    constexpr uint32_t Stride = RegularStackBytes;
    uint32_t Regular = Stride * lastThatHolds(Above / Stride + 1, UpTo / Stride,
                                              [&](uint64_t Count) { return Fits(Count * Stride); });
    for (uint32_t Bytes = std::min(UpTo, std::max(Regular, Above) + Stride - Granule);
         Bytes > Above; Bytes -= Granule)
      if (Fits(Bytes))
        return Bytes;
    return 0;
  };
  // Scratch that is kept is for the whole device, so it may not fit where a larger stack's does.
  uint32_t MostKept = std::min(Gpu.largestKeptStack(Request.WaveSize), Most);
  uint32_t Bytes = LargestBetween(MostKept, Most);
  return Bytes ? Bytes : LargestBetween(0, MostKept);
}

uint32_t mostTeamsThatFit(ScratchRequest Request, const ScratchGeometry &Gpu,
                          const ScratchRoom &Room) {
  return lastThatHolds(1, Request.Workgroups, [&](uint64_t Teams) {
    Request.Workgroups = Teams;
    return grantScratch(Gpu, Request, Room).has_value();
  });
}

/// The most that leaves the program half of its free memory, if that is more than Least.
static uint32_t deepestDefault(ScratchRequest Request, uint32_t Least, const ScratchGeometry &Gpu,
                               const ScratchRoom &Room, uint64_t FreeMemory) {
  ScratchRoom Modest = Room;
  Modest.Bytes = std::min(Room.Bytes, FreeMemory / 2);
  return std::max(Least, largestStackThatFits(Request, Gpu, Modest));
}

/// Four steps to a doubling. Each size takes a guarded copy of its own, so there must be few.
static uint32_t stepBelow(uint32_t Bytes) { return alignDown(Bytes - 1, bit_floor(Bytes - 1) / 4); }

uint32_t stackWithinShare(ScratchRequest Wanted, uint32_t Least, const ScratchGeometry &Gpu,
                          uint64_t Share) {
  uint32_t Granule = Gpu.granule(Wanted.WaveSize);
  while (Wanted.StackBytes > Least && wantedScratch(Gpu, Wanted).Bytes > Share)
    Wanted.StackBytes = alignDown(stepBelow(Wanted.StackBytes), Granule);
  return std::max(Wanted.StackBytes, Least);
}

/// Nothing if not even one team has the least room within half of the free memory.
static std::optional<FittedLaunch> fitDeepStack(const LaunchToFit &Launch,
                                                const ScratchGeometry &Gpu, const ScratchRoom &Room,
                                                uint64_t FreeMemory) {
  ScratchRequest Request = Launch.Wanted;
  auto GrantFor = [&](uint64_t Teams) {
    Request.Workgroups = Teams;
    std::optional<ScratchGrant> Grant = grantScratch(Gpu, Request, Room);
    return Grant && Grant->Bytes <= FreeMemory / 2 ? Grant : std::nullopt;
  };
  uint64_t All = Launch.Wanted.Workgroups;
  uint64_t Least = uint64_t{Launch.Need.leastSegment()} + LeastDefaultRoom;
  for (; Request.StackBytes >= Least; Request.StackBytes = stepBelow(Request.StackBytes)) {
    uint64_t Fewest = !Launch.MayHaveFewerTeams || Launch.HasTeamsClause ? All
                      : Request.StackBytes > DeepStack
                          ? std::min<uint64_t>(All, divideCeil(Gpu.ComputeUnits, 4))
                          : 1;
    if (uint32_t Teams =
            lastThatHolds(Fewest, All, [&](uint64_t Count) { return GrantFor(Count).has_value(); }))
      if (std::optional<ScratchGrant> Grant = GrantFor(Teams))
        return FittedLaunch{Request.StackBytes, Teams, *Grant};
  }
  return std::nullopt;
}

std::optional<FittedLaunch> fitLaunch(const LaunchToFit &Launch, const ScratchGeometry &Gpu,
                                      const ScratchRoom &Room, uint64_t FreeMemory) {
  ScratchRequest Request = Launch.Wanted;
  if (Launch.Need.takesDefault() && Launch.Need.Kind == StackKind::Unbounded)
    if (std::optional<FittedLaunch> Deep = fitDeepStack(Launch, Gpu, Room, FreeMemory))
      return Deep;
  if (Launch.Need.takesDefault()) {
    uint32_t Least = std::min<uint64_t>(
        alignTo(Launch.Need.leastSegment() + LeastDefaultRoom, Gpu.granule(Request.WaveSize)),
        Request.StackBytes);
    Request.StackBytes = deepestDefault(Request, Least, Gpu, Room, FreeMemory);

    ScratchRequest Smallest = Request;
    Smallest.Workgroups = Launch.MayHaveFewerTeams ? 1 : Request.Workgroups;
    if (!grantScratch(Gpu, Request, Room) && !grantScratch(Gpu, Smallest, Room)) {
      Smallest.StackBytes = Launch.Wanted.StackBytes;
      Request.StackBytes = largestStackThatFits(Smallest, Gpu, Room);
    }
    if (Request.StackBytes < std::max(Launch.Need.leastSegment(), 1U))
      return std::nullopt;
  }
  if (Launch.MayHaveFewerTeams)
    Request.Workgroups = std::max(mostTeamsThatFit(Request, Gpu, Room), 1U);

  std::optional<ScratchGrant> Grant = grantScratch(Gpu, Request, Room);
  if (!Grant)
    return std::nullopt;
  return FittedLaunch{Request.StackBytes, static_cast<uint32_t>(Request.Workgroups), *Grant};
}

} // namespace headroom
