#include "emulator/ops/lane_maps.h"

#include "llvm/ADT/STLFunctionalExtras.h"

using namespace llvm;

namespace headroom::emulator {

static LaneMap mapLanes(function_ref<int(int)> SourceOf) {
  LaneMap Map;
  for (int Lane = 0; Lane < 64; ++Lane) {
    int Source = SourceOf(Lane);
    Map[Lane] = Source >= 0 && Source < 64 ? Source : NoLane;
  }
  return Map;
}

/// The lane at Position in Lane's own row of sixteen, if there is one.
static int inRow(int Lane, int Position) {
  return Position >= 0 && Position < 16 ? Lane / 16 * 16 + Position : -1;
}

namespace {
struct DppControl {
  StringLiteral Name;
  int (*SourceOf)(int Lane, int Amount);
};
} // namespace

static constexpr DppControl DppControls[] = {
    {"row_shl", [](int Lane, int By) { return inRow(Lane, Lane % 16 + By); }},
    {"row_shr", [](int Lane, int By) { return inRow(Lane, Lane % 16 - By); }},
    {"row_ror", [](int Lane, int By) { return inRow(Lane, (Lane - By) & 15); }},
    {"row_share", inRow},
    {"row_newbcast", inRow},
    {"row_xmask", [](int Lane, int Mask) { return Lane ^ Mask; }},
    {"row_mirror", [](int Lane, int) { return Lane ^ 15; }},
    {"row_half_mirror", [](int Lane, int) { return Lane ^ 7; }},
    {"row_bcast", [](int Lane, int Last) { return (Lane & ~Last) - 1; }},
    {"wave_shl", [](int Lane, int) { return Lane + 1; }},
    {"wave_shr", [](int Lane, int) { return Lane - 1; }},
    {"wave_rol", [](int Lane, int) { return (Lane + 1) & 63; }},
    {"wave_ror", [](int Lane, int) { return (Lane - 1) & 63; }},
};

std::optional<LaneMap> takeDppMap(Syntax &Text) {
  for (StringRef Name : {"quad_perm", "dpp8"})
    if (SmallVector<unsigned, 8> Group = Text.takeList(Name); !Group.empty())
      return mapLanes(
          [&](int Lane) { return Lane - Lane % Group.size() + Group[Lane % Group.size()]; });

  for (const DppControl &Control : DppControls)
    if (std::optional<StringRef> Value = Text.takeModifier(Control.Name)) {
      int Amount = 0;
      Value->getAsInteger(10, Amount);
      return mapLanes([&](int Lane) { return Control.SourceOf(Lane, Amount); });
    }
  return std::nullopt;
}

uint64_t takeDppWriteMask(Syntax &Text) {
  int64_t Rows = Text.takeNumber("row_mask").value_or(0xf);
  int64_t Banks = Text.takeNumber("bank_mask").value_or(0xf);
  uint64_t Mask = 0;
  for (unsigned Lane = 0; Lane < 64; ++Lane)
    Mask |= static_cast<uint64_t>(Rows >> Lane / 16 & Banks >> Lane % 16 / 4 & 1) << Lane;
  return Mask;
}

std::optional<LaneMap> swizzleMap(uint16_t Pattern) {
  int Low = Pattern & 31;
  int Middle = Pattern >> 5 & 31;
  int High = Pattern >> 10 & 31;
  if (Pattern < 0x8000)
    return mapLanes([&](int Lane) { return (Lane & 32) | (((Lane & Low) | Middle) ^ High); });
  if (Pattern < 0xc000)
    return mapLanes([&](int Lane) { return (Lane & ~3) | (Pattern >> Lane % 4 * 2 & 3); });
  if (Pattern >= 0xe000)
    return std::nullopt;
  int Rotation = (High & 1) != 0 ? -Middle : Middle;
  return mapLanes([&](int Lane) { return (Lane & (Low | 32)) | ((Lane + Rotation) & ~Low & 31); });
}

} // namespace headroom::emulator
