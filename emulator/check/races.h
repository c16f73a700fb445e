// Finds data races within one launch.
#pragma once

#include "emulator/check/history.h"
#include "emulator/check/scene.h"

#include "llvm/ADT/SetVector.h"

namespace headroom::emulator::check {

class Races {
public:
  struct OfTeam {
    llvm::IntrusiveRefCntPtr<TeamClock> Clock;
    History Lds;
  };

  struct OfWave {
    OfTeam *Team = nullptr;
    llvm::IntrusiveRefCntPtr<WaveClock> Clock;
    /// Its events since it last synchronized, by a hash of their instructions.
    std::array<EventId, 64> Recent{};
    /// Races::Collections when those were added.
    uint64_t Collections = 0;
    /// Its last instruction was one of global wave sync.
    bool IsMeeting = false;
    /// For each register, a bit for each load that its value was computed from. Loads share bits.
    std::array<uint64_t, AnyRegisterCount> Feeds{};
  };

  explicit Races(const Processor &Target) : Target(Target) {}

  void startTeam(OfTeam &Team, const Wave &First);
  void startWave(OfWave &Own, OfTeam &Team, const Wave &W) const;
  void endTeam(OfTeam &Team) { Memories.remove(&Team.Lds); }
  void passBarrier(OfTeam &Team) const { Team.Clock->LastBarrier = Now; }

  void execute(const WatchedInstruction &Next, OfWave &Own) const {
    if (Own.IsMeeting || Next.Purposes[0] == Purpose::MeetsOtherTeams) [[unlikely]]
      meet(Next, Own);
    if (Next.Writes.empty())
      return fence(Next.Decoded.Does, Own);
    uint64_t Feeds = 0;
    if (Next.IsPure)
      for (AnyRegister Each : Next.Reads)
        Feeds |= Own.Feeds[Each];
    for (AnyRegister Each : Next.Writes)
      Own.Feeds[Each] = Feeds;
    Own.Feeds[sreg::Exec] = Own.Feeds[sreg::Exec + 1] = 0;
  }
  void observe(Scene &At, OfWave &Own, const Access &Made);

private:
  friend class RaceSearch;

  void meet(const WatchedInstruction &Next, OfWave &Own) const;
  void fence(const isa::Effects &Does, OfWave &Own) const;
  Event describe(const Scene &At, const OfWave &Own, const MemoryAccess &Made) const;
  EventId idOf(OfWave &Own, Event Wanted);

  const Processor &Target;
  Time Now = 0;
  EventPool Events;
  uint64_t Collections = 0;
  History Global;
  llvm::SmallSetVector<History *, 4> Memories;
};

} // namespace headroom::emulator::check
