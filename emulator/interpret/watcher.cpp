#include "emulator/interpret/watcher.h"

#include "emulator/interpret/builder.h"
#include "emulator/machine/launch.h"

using namespace llvm;

namespace headroom::emulator {

static std::optional<AnyRegister> firstOf(isa::File Kind) {
  using enum isa::File;
  switch (Kind) {
  case Scalar:
    return 0;
  case Vector:
    return FirstVector;
  case Accumulator:
    return FirstVector + vreg::Accumulators;
  case Trap:
    return sreg::Trap;
  case Vcc:
  case VccIsZero:
    return sreg::Vcc;
  case Exec:
  case ExecIsZero:
    return sreg::Exec;
  case FlatScratch:
    return sreg::FlatScratch;
  case M0:
    return sreg::M0;
  case Scc:
    return sreg::Scc;
  default:
    return std::nullopt;
  }
}

std::optional<AnyRegister> firstRegisterOf(const isa::Operand &Named) {
  std::optional<AnyRegister> First = firstOf(Named.Range.Kind);
  if (!First || Named.Kind != isa::Operand::Form::Registers)
    return std::nullopt;
  return *First + Named.Range.First;
}

static Purpose purposeOf(const isa::Computation &Part) {
  using enum Purpose;
  static constexpr std::pair<StringLiteral, Purpose> Stems[] = {
      {"v_cmp", Compares},          {"s_cmp", Compares},           {"s_mov_b", MovesOrAdds},
      {"v_mov_b", MovesOrAdds},     {"s_add", MovesOrAdds},        {"v_add", MovesOrAdds},
      {"v_lshl_add", MovesOrAdds},  {"v_mad_u64", MovesOrAdds},    {"v_mad_i64", MovesOrAdds},
      {"v_mad_co", MovesOrAdds},    {"s_getpc", ReadsPc},          {"s_barrier_signal", Arrives},
      {"*_swap", Exchanges},        {"*_wrxchg", Exchanges},       {"*_storexchg", Exchanges},
      {"*_cmps", ComparesAndSwaps}, {"*_fcmps", ComparesAndSwaps}, {"*_gws_", MeetsOtherTeams},
  };
  StringRef Name = isa::nameOf(Part.Operation);
  const auto *Found =
      find_if(Stems, [&](const auto &Each) { return Name.starts_with(Each.first); });
  return Name == "s_barrier" ? Arrives : Found == std::end(Stems) ? Other : Found->second;
}

static RegisterList listOf(ArrayRef<isa::Registers> Ranges, unsigned WaveSize) {
  RegisterList All;
  for (const isa::Registers &Range : Ranges) {
    std::optional<AnyRegister> First = firstOf(Range.Kind);
    // LLVM's tables name both halves of a mask, whatever the wave's size.
    bool IsHalfUsed =
        WaveSize == 32 && (Range.Kind == isa::File::Vcc || Range.Kind == isa::File::Exec);
    for (unsigned Index = 0; First && Index < (IsHalfUsed ? 1 : Range.Count); ++Index)
      if (AnyRegister Each = *First + Range.First + Index; !is_contained(All, Each))
        All.push_back(Each);
  }
  return All;
}

/// An instruction's steps may use temporaries too, which Reads lacks.
static RegisterList addressesOf(ArrayRef<Step> Steps, const RegisterList &Reads) {
  RegisterList All;
  auto Add = [&](const Operand &Source, bool IsWide) {
    for (unsigned Half = 0; Half < (IsWide ? 2 : 1); ++Half)
      if (AnyRegister Each = Source.Register + Half + (Source.IsVector ? FirstVector : 0);
          is_contained(Reads, Each) && !is_contained(All, Each))
        All.push_back(Each);
  };
  for (const Step &Each : Steps)
    if (Each.LaneTypes == nullptr) {
      Add(Each.Sources[0], Each.WideAddress);
      Add(Each.Sources[1], Each.Where == Space::Global);
    }
  return All;
}

WatchedInstruction describeForWatcher(const Builder &Build, uint32_t Offset, ArrayRef<Step> Steps) {
  const isa::Effects &Does = Build.Whole.Does;
  WatchedInstruction Made{Build.Whole, Offset, listOf(Does.Reads, Build.Into.WaveSize),
                          listOf(Does.Writes, Build.Into.WaveSize)};
  for (AnyRegister Each : Made.Reads)
    Made.Marks = Made.ReadMarks |= markOf(Each);
  for (AnyRegister Each : Made.Writes)
    Made.Marks |= markOf(Each);
  Made.UsesCounters =
      !Does.Raises.empty() || any_of(Does.WaitsFor, [](auto Count) { return Count.has_value(); });
  Made.Purposes = {purposeOf(Build.Whole),
                   Build.Whole.Partner ? purposeOf(*Build.Whole.Partner) : Purpose::Other};
  if (Does.Memory)
    Made.Addresses = addressesOf(Steps, Made.Reads);
  if (Does.Memory && Does.Memory->Writes && Build.Whole.is(isa::HighHalf))
    Made.Halved = FirstVector + Steps.front().Sources[1].Register;
  else if (Does.Memory && Does.Memory->Reads &&
           (Build.Whole.is(isa::LowHalf) || Build.Whole.is(isa::HighHalf)))
    Made.Halved = Made.Writes.front();
  Made.ReachesAnyRegister = Build.ReachesAnyRegister;
  Made.IsLaneWise = !Steps.empty() && all_of(Steps, [](const Step &Each) {
    return Each.LaneTypes != nullptr && Each.Enable == sreg::Exec;
  });
  Made.IsPure =
      !Does.Memory && !Build.Into.Ended && !Build.ReachesAnyRegister && !Made.Writes.empty() &&
      none_of(Does.Writes, [](const isa::Registers &Each) { return Each.Kind == isa::File::Mode; });
  return Made;
}

Step stepShowing(const WatchedInstruction &Next) {
  Handler Show = [](Wave &W, const Step &S) -> const Step * {
    // The instruction before this one was only being tried out.
    if (W.Watch == nullptr)
      return nullptr;
    W.Watch->execute(W, *reinterpret_cast<const WatchedInstruction *>(S.Immediate), *S.next());
    return S.next();
  };
  return {
      .Execute = Show, .CodeOffset = Next.Offset, .Immediate = reinterpret_cast<int64_t>(&Next)};
}

void tryOut(Wave &W, const Step &First) {
  Outcome Unheard;
  Outcome *Report = std::exchange(W.Report, &Unheard);
  Watcher *Watch = std::exchange(W.Watch, nullptr);
  for (const Step *Next = &First; Next != nullptr;)
    Next = Next->Execute(W, *Next);
  W.Watch = Watch;
  W.Report = Report;
  W.Status = Wave::State::Ready;
}

} // namespace headroom::emulator
