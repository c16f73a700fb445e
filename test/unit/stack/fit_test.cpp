#include "stack/size/fit.h"
#include "test/unit/sampler.h"

#include <gtest/gtest.h>

namespace headroom {
namespace {

constexpr uint64_t MiB = 1 << 20;
constexpr ScratchGeometry Gfx90a{9, 104, 8};
constexpr ScratchGeometry Gfx942{9, 304, 32, 8};
constexpr ScratchGeometry Gfx942OnRocm7{9, 304, 32, 8, 24 * 1024 * MiB};
constexpr ScratchGeometry Gfx1100{11, 96, 6};
constexpr ScratchGeometry Gfx1036{10, 2, 1};

ScratchRoom emptyCard(const ScratchGeometry &Gpu) {
  return {Gpu.poolBytes() - ScratchReserveBytes, true};
}

TEST(Scratch, IsChargedByShaderEngine) {
  EXPECT_EQ(wantedScratch(Gfx90a, {16384, 64, 1, 256}).Bytes, 32 * MiB);
  EXPECT_EQ(wantedScratch(Gfx942, {16384, 64, 1, 256}).Bytes, 128 * MiB);
  EXPECT_EQ(wantedScratch(Gfx1100, {16384, 32, 1, 256}).Bytes, 24 * MiB);
  EXPECT_EQ(wantedScratch(Gfx1100, {262112, 32, 1, 1}).Bytes / MiB, 767U);
}

TEST(Share, CutsAStackToWhatRocrWouldTakeButNotBelowTheLeast) {
  constexpr ScratchRequest FullGrid{131056, 64, 4096, 256};
  EXPECT_EQ(stackWithinShare({131056, 64, 1, 64}, 1056, Gfx90a, 2000 * MiB), 131056U);
  // Each of its 104 compute units holds 2048 work-items.
  EXPECT_EQ(stackWithinShare(FullGrid, 1056, Gfx90a, 2000 * MiB), 8192U);
  EXPECT_EQ(stackWithinShare(FullGrid, 16416, Gfx90a, 2000 * MiB), 16416U);
  EXPECT_EQ(stackWithinShare(FullGrid, 32, Gfx90a, 0), 32U);
}

TEST(Scratch, IsKeptForTheWholeDeviceUpToALimit) {
  EXPECT_EQ(Gfx90a.largestKeptStack(64), 688U);
  EXPECT_TRUE(wantedScratch(Gfx90a, {688, 64, 1, 64}).IsKept);
  EXPECT_FALSE(wantedScratch(Gfx90a, {689, 64, 1, 64}).IsKept);
  EXPECT_EQ(Gfx942OnRocm7.largestKeptStack(64), 39312U);
  EXPECT_EQ(wantedScratch(Gfx942OnRocm7, {16384, 64, 1, 64}).Bytes, 10240 * MiB);
}

TEST(Scratch, IsNotThrottledBelowOneWorkgroupAnEngine) {
  // ROCr would settle for two waves' worth here, in which a team of eight can never start.
  EXPECT_EQ(grantScratch(Gfx1036, {65536, 32, 1, 256}, {5 * MiB}), std::nullopt);
}

TEST(Fit, GivesUpTeamsForASetSizeOnlyIfItMay) {
  LaunchToFit Launch{{.Kind = StackKind::Unknown, .Setting = 81920}, {81920, 64, 104, 1024}};
  EXPECT_EQ(fitLaunch(Launch, Gfx90a, emptyCard(Gfx90a), UINT64_MAX), std::nullopt);
  Launch.MayHaveFewerTeams = true;
  std::optional<FittedLaunch> Fitted = fitLaunch(Launch, Gfx90a, emptyCard(Gfx90a), UINT64_MAX);
  EXPECT_EQ(Fitted.value().Teams, 48U);
  EXPECT_EQ(Fitted.value().StackBytes, 81920U);
}

TEST(Fit, LeavesTheProgramHalfOfItsFreeMemory) {
  LaunchToFit Launch{{.Kind = StackKind::Unknown}, {131056, 64, 1, 256}};
  EXPECT_EQ(fitLaunch(Launch, Gfx90a, {200 * MiB}, 200 * MiB).value().Scratch.Bytes, 100 * MiB);
}

TEST(Fit, AnUnboundedDefaultKeepsItsDepthOnALargeGrid) {
  for (const ScratchGeometry &Gpu : {Gfx90a, Gfx942, Gfx1100})
    for (uint64_t Teams : {1, 50, 416, 100'000}) {
      LaunchToFit Launch{{StackKind::Unbounded}, {131056, 64, Teams, 256}, true};
      FittedLaunch Fitted = fitLaunch(Launch, Gpu, emptyCard(Gpu), 16384 * MiB).value();
      EXPECT_EQ(Fitted.StackBytes, 131056U);
      EXPECT_GE(Fitted.Teams, std::min<uint64_t>(Teams, Gpu.ComputeUnits / 4));
    }
}

TEST(Fit, AnUnboundedDefaultGivesUpDepthAndTeamsInTurns) {
  auto Within = [](uint64_t Free) {
    LaunchToFit Launch{{StackKind::Unbounded}, {131056, 64, 416, 256}, true};
    FittedLaunch Fitted = fitLaunch(Launch, Gfx90a, {Free}, Free).value();
    EXPECT_LE(Fitted.Scratch.Bytes, Free / 2);
    return std::pair(Fitted.StackBytes >> 10, Fitted.Teams);
  };
  EXPECT_EQ(Within(3072 * MiB), std::pair(127U, 48U));
  EXPECT_EQ(Within(1536 * MiB), std::pair(96U, 32U));
  EXPECT_EQ(Within(512 * MiB), std::pair(64U, 16U));
  EXPECT_EQ(Within(128 * MiB), std::pair(32U, 8U));
}

TEST(Fit, ADefaultRunsWheneverAnySmallerStackWould) {
  Sampler Sample(7);
  unsigned Cut = 0;
  for (int Round = 0; Round < 20000 && !HasFailure(); ++Round) {
    SCOPED_TRACE(Round);
    ScratchGeometry Gpu = Sample.pick({Gfx90a, Gfx942, Gfx942OnRocm7, Gfx1100, Gfx1036});
    unsigned WaveSize = Gpu.Generation == 9 ? 64 : Sample.pick({32, 64});
    StackLimits Limits{Gpu.granule(WaveSize), 131056 / 32 * 32};
    StackNeed Need{Sample.pick({StackKind::Unknown, StackKind::Unbounded}),
                   static_cast<uint32_t>(Sample.maybeUpTo(Limits.Cap))};
    LaunchToFit Launch{Need,
                       {wantedStackSize(Need, Limits, Sample.upTo(1 << 28), 256), WaveSize,
                        Sample.fromOneTo(1 << 20), static_cast<uint32_t>(Sample.fromOneTo(1024))},
                       Sample.oneIn(2),
                       Sample.oneIn(2)};
    uint64_t Free = Sample.upTo(1 << 16) * MiB / 4;
    ScratchRoom Room{std::min(Free, Gpu.poolBytes()), Sample.oneIn(4)};

    std::optional<FittedLaunch> Fitted = fitLaunch(Launch, Gpu, Room, Free);
    ScratchRequest Other = Launch.Wanted;
    if (!Fitted) {
      for (int Attempt = 0; Attempt < 20; ++Attempt) {
        Other.StackBytes = std::clamp<uint64_t>(Need.Fixed + Sample.maybeUpTo(Limits.Cap), 1,
                                                Launch.Wanted.StackBytes);
        EXPECT_EQ(grantScratch(Gpu, Other, Room), std::nullopt) << Other.StackBytes;
      }
      continue;
    }
    EXPECT_GE(Fitted->StackBytes, Need.Fixed);
    EXPECT_LE(Fitted->StackBytes, Launch.Wanted.StackBytes);
    EXPECT_TRUE(Fitted->Teams == Other.Workgroups ||
                (Launch.MayHaveFewerTeams && Fitted->Teams < Other.Workgroups));
    EXPECT_TRUE(grantScratch(
        Gpu, {Fitted->StackBytes, WaveSize, Fitted->Teams, Other.WorkgroupSize}, Room));

    // The usual room goes only when it cannot be had.
    Other.StackBytes = std::min(Need.Fixed + LeastDefaultRoom, Launch.Wanted.StackBytes);
    Other.Workgroups = Launch.MayHaveFewerTeams ? 1 : Other.Workgroups;
    bool IsCut = Fitted->StackBytes < Other.StackBytes;
    EXPECT_FALSE(IsCut && grantScratch(Gpu, Other, Room));
    Cut += IsCut;
  }
  EXPECT_GT(Cut, 1000U);
}

} // namespace
} // namespace headroom
