#include "emulator/check/races.h"

#include "emulator/check/race_search.h"
#include "isa/processor.h"

using namespace llvm;

namespace headroom::emulator::check {

void Races::startTeam(OfTeam &Team, const Wave &First) {
  Team.Clock = new TeamClock;
  Team.Clock->Id = First.Workgroup;
  Team.Lds.clear();
  Memories.insert(&Global);
  Memories.insert(&Team.Lds);
}

void Races::startWave(OfWave &Own, OfTeam &Team, const Wave &W) const {
  Own.Team = &Team;
  Own.Clock = new WaveClock(Team.Clock, W.FirstWorkItem, Target.has(ScopeBits));
  Own.Recent = {};
  Own.IsMeeting = false;
  std::fill_n(Own.Feeds.begin(), FirstVector + W.VgprCount, 0);
}

void Races::meet(const WatchedInstruction &Next, OfWave &Own) const {
  if (Own.IsMeeting)
    Own.Clock->hear(Now);
  Own.IsMeeting = Next.Purposes[0] == Purpose::MeetsOtherTeams;
  if (Own.IsMeeting)
    Own.Clock->publish(Now);
  Own.Recent = {};
}

void Races::fence(const isa::Effects &Does, OfWave &Own) const {
  isa::Counter OfStores = Target.has(StoreCounter) ? isa::Counter::Stores : isa::Counter::Loads;
  if (Does.WaitsFor[static_cast<size_t>(OfStores)] == 0)
    Own.Clock->waitForStores();
  if (!Does.Caches || Does.Caches->Reach < isa::Scope::Device)
    return;
  if (Does.Caches->WritesBack)
    Own.Clock->writeBack(Now);
  if (Does.Caches->Invalidates)
    Own.Clock->invalidate();
}

Event Races::describe(const Scene &At, const OfWave &Own, const MemoryAccess &Made) const {
  constexpr uint8_t WholeWord = 0xf;
  Event Described{Own.Clock,
                  At.Callers,
                  At.Next->Offset,
                  Made.Kind,
                  Atomicity::Plain,
                  Made.Reach,
                  static_cast<uint8_t>(Made.Size),
                  WholeWord};
  bool StatesScope = Target.has(ScopeBits) || Target.has(SplitCounters);
  bool IsMarked = Made.Reach != isa::Scope::Wave &&
                  At.Next->Decoded.Does.Memory->Where != Space::Lds &&
                  (Made.Kind == AccessKind::Load || StatesScope);
  if (At.Next->Purposes[0] == Purpose::ComparesAndSwaps)
    Described.Atomic = Atomicity::ComparesAndSwaps;
  else if (Made.Kind == AccessKind::Atomic || IsMarked)
    Described.Atomic = Atomicity::Certain;
  else if (Made.Where == Space::Lds || (Made.Kind == AccessKind::Store && !StatesScope))
    Described.Atomic = Atomicity::Possible;
  return Described;
}

EventId Races::idOf(OfWave &Own, Event Wanted) {
  EventId &Known = Own.Recent[(Wanted.Offset / 4 + 7 * Wanted.Bytes) % Own.Recent.size()];
  Wanted.When = Events[Known].When;
  if (Events[Known] == Wanted && Wanted.When > Own.Team->Clock->LastBarrier)
    return Known;
  Wanted.When = ++Now;
  return Known = Events.add(Wanted);
}

void Races::observe(Scene &At, OfWave &Own, const Access &Made) {
  if (Events.isFull()) {
    Events.collect(Memories.getArrayRef());
    ++Collections;
  }
  if (std::exchange(Own.Collections, Collections) != Collections)
    Own.Recent = {};

  WaveClock &Clock = *Own.Clock;
  if (Made->Kind != AccessKind::Load)
    Clock.publish(Now);
  if (Made->Kind == AccessKind::Store && Made->Where == Space::Global)
    Clock.startStore(Now);

  RaceSearch Search(*this, At, Own, Made, describe(At, Own, Made.Shown));
  Search.run();

  if (Made->Kind == AccessKind::Atomic)
    Clock.tellTeam(Now);
  if (Made->Kind == AccessKind::Atomic ? !At.Next->Writes.empty() : Search.hasHeard())
    Clock.hear(Now);
  if (Made->Kind == AccessKind::Atomic || Search.hasHeard())
    Own.Recent = {};
}

} // namespace headroom::emulator::check
