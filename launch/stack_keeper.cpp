#include "launch/stack_keeper.h"

#include "support/message.h"
#include "support/size.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom {

StackKeeper::StackKeeper(const LaunchSite &Site, const ExaminedImage &Home, KernelFacts &Facts,
                         uint64_t Object)
    : Facts(Facts), WantsGuard(Site.Chosen.GuardsStacks),
      HasRoomInFixedSize(Home.Code.version() <= 4), Found(Home.Stacks.examine(Facts.Info)),
      Need(Found.Need) {
  if (Need.Kind != StackKind::Fixed) {
    Facts.Setting = findStackSetting(Site.Chosen.Stacks, Facts.Info.Name);
    if (!Facts.Setting)
      Facts.Setting = Home.Declared.find(Facts.Info.Name);
  }
  if (Facts.Setting)
    Need.Setting = Facts.Setting->Bytes;
  if (Found.Guard && WantsGuard) {
    Copies.emplace(Site, *Found.Guard, Object);
    Need.Fixed = Found.Guard->leastStack();
    Need.GuardBytes = Found.Guard->ExtraBytes;
  }
  Facts.ReadPeak = [this] { return Copies ? Copies->readPeak() : std::nullopt; };
}

StackNeed StackKeeper::need(bool HasOtherImages) const {
  StackNeed Now = Need;
  if (Now.Kind == StackKind::Proven && Found.Reached && Found.Reached->CallsThroughPointers &&
      HasOtherImages)
    Now.Kind = StackKind::Unknown;
  return Now;
}

Error StackKeeper::guard(Launch &Planned, bool WantsPeak) {
  return Copies ? Copies->copyFor(Facts, Planned.StackBytes, WantsPeak).moveInto(Planned.Guard)
                : Error::success();
}

void StackKeeper::warnAtFirstLaunch() {
  if (HasBeenLaunched.test_and_set())
    return;
  if (Need.isOpenEnded() && !Found.Guard && WantsGuard)
    warnOnce(Facts.describeUnguarded(Found.WhyUnguarded));

  const StackSetting *Setting = Facts.Setting;
  uint32_t Cap = Facts.Limits.Cap;
  if (!Setting)
    return;
  if (Setting->Bytes > Cap)
    warnOnce(formatv("{0} asks for {1} bytes a work-item, over the cap of {2}; using {3}",
                     Setting->origin(), Setting->Bytes, Facts.Device.Processor, Cap));
  else if (Need.isOpenEnded() && Setting->Bytes <= Need.Fixed && !HasRoomInFixedSize)
    warnOnce(formatv("{0} gives {1} bytes, which leaves {2} no room for calls above its fixed "
                     "frames of {3} bytes\n  set {4} or more, or unset it",
                     Setting->origin(), Setting->Bytes, Facts.describe(), Need.Fixed,
                     spellSize(std::min(Need.Fixed + LeastDefaultRoom, Cap), Cap)));
}

} // namespace headroom
