#include "plugin/image/stack_plan.h"

#include "launch/shortage_text.h"
#include "stack/size/fit.h"
#include "support/message.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom::plugin {

Error planStack(Launch &Planned, Device &On, bool MayHaveFewerTeams, bool HasTeamsClause) {
  const KernelFacts &Code = *Planned.Kernel;
  const ScratchGeometry &Geometry = On.gpu().Scratch;
  unsigned WaveSize = Code.Info.waveSize();
  Planned.StackBytes =
      wantedStackSize(Planned.Need, Code.Limits, On.stackBudget(), Planned.residentLanes(On.gpu()));
  if (!Planned.StackBytes)
    return Error::success();
  LaunchToFit Wish{Planned.Need,
                   {Planned.StackBytes, WaveSize, Planned.Size.Teams, Planned.Size.Threads},
                   MayHaveFewerTeams,
                   HasTeamsClause};

  // A small stack takes the same whatever the grid, and its queue may well have that already. So
  // there is nothing to decide, and no need to ask what is free.
  Planned.Scratch = wantedScratch(Geometry, Wish.Wanted);
  if (!Planned.Need.takesDefault() && Planned.Scratch.IsKept &&
      Planned.Scratch.Bytes <= ScratchReserveBytes)
    return Error::success();

  ScratchLedger::Balance Left = On.scratch().measure();
  if (Left.FreeMemory / 2 < Planned.Scratch.Bytes) {
    On.memory().trim();
    Left = On.scratch().measure();
  }
  std::optional<FittedLaunch> Fitted = fitLaunch(Wish, Geometry, Left.Room, Left.FreeMemory);
  if (!Fitted) {
    if (Planned.Need.takesDefault())
      Planned.StackBytes = std::max(Planned.Need.leastSegment(), Code.Limits.Granule);
    Planned.IsStackCut = Planned.Need.takesDefault();
    return createStringError(
        Twine(explainScratchShortage(Planned, Geometry, Left.Room, Left.FreeMemory)));
  }
  Planned.IsStackCut = Fitted->StackBytes < Planned.StackBytes;
  Planned.StackBytes = Fitted->StackBytes;
  Planned.Size.Teams = Fitted->Teams;
  Planned.Scratch = Fitted->Scratch;
  return Error::success();
}

void warnAboutShortage(const Launch &Planned, uint32_t TeamsOfClause, std::atomic_flag &HasWarned) {
  const KernelFacts &Facts = *Planned.Kernel;
  bool HasFewerTeams = Planned.Size.Teams < TeamsOfClause;
  bool HasLittleRoom =
      Planned.IsStackCut && Planned.programStack() < Planned.Need.Fixed + LeastDefaultRoom;
  if ((!HasFewerTeams && !HasLittleRoom) || HasWarned.test_and_set())
    return;
  if (HasFewerTeams)
    warnOnce(formatv("{0} runs its loop on {1} teams, not the {2} of num_teams: {3} has no scratch "
                     "for more stacks of {4} bytes",
                     Facts.describe(), Planned.Size.Teams, TeamsOfClause, Facts.Device.describe(),
                     Planned.programStack()));
  if (HasLittleRoom)
    warnOnce(formatv("{0} gets a stack of only {1} bytes, as {2} has no scratch for more\n  if it "
                     "recurses deeply, free some device memory, or lower num_teams or thread_limit",
                     Facts.describe(), Planned.programStack(), Facts.Device.describe()));
}

} // namespace headroom::plugin
