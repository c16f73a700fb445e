#include "emulator/ops/lowering.h"

#include "emulator/ops/chunk.h"
#include "emulator/ops/host_code.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace headroom::emulator {

template <unsigned Registers>
[[gnu::always_inline]] static const Step *spreadScalar(Wave &W, const Step &S) {
  U32 *To = chunkAt(W, S.ResultChunk);
  for (unsigned Half = 0; Half < Registers; ++Half)
    storeWords(To + Half * RowWords, Words(W.word(S.Sources[0], Half)));
  return S.next();
}

/// One chunk of a spread scalar serves the whole wave.
static ChunkOffset spreadChunk(size_t Position) {
  return chunkOffset(vreg::Broadcasts + 2 * Position);
}

static void addSpreads(std::vector<Step> &Lowered, const OpenBlock &Block, const Step &Whole) {
  for (auto [Position, Source, Type] : enumerate(Whole.Sources, Whole.LaneTypes->Sources)) {
    if (Type <= ValueType::Mask || Source.IsVector)
      continue;
    Handlers Code =
        bitsOf(Type) == 64 ? ForEachHost<spreadScalar<2>> : ForEachHost<spreadScalar<1>>;
    Lowered.push_back(
        {.Execute = Block.pick(Code), .ResultChunk = spreadChunk(Position), .Sources = {Source}});
  }
}

static Step stepForChunk(const Step &Whole, unsigned Index) {
  Step Part = Whole;
  Part.Immediate = Index * ChunkLanes;
  Part.Enable += Index;
  Part.MaskResult += Index;
  Part.ResultChunk = chunkOffset(Whole.Result, Index);
  for (auto [Position, Source, Type] : enumerate(Part.Sources, Whole.LaneTypes->Sources)) {
    if (Type == ValueType::Mask)
      Source = Source.skip(Index);
    Part.SourceChunks[Position] =
        Source.IsVector ? chunkOffset(Source.Register, Index) : spreadChunk(Position);
  }
  return Part;
}

/// Whether a later step overwrites the lane mask before any could read it. Most carries go so.
static bool isUnread(uint16_t Mask, ArrayRef<Step> Later) {
  if (Mask > sreg::Vcc)
    return false;
  auto MayRead = [&](const Operand &Source) {
    return !Source.IsVector && std::abs(Source.Register - Mask) < 2;
  };
  constexpr size_t Horizon = 16;
  for (const Step &Next : Later.take_front(Horizon)) {
    // Other kinds of step may read registers that their sources do not name.
    if (Next.LaneTypes == nullptr || any_of(Next.Sources, MayRead))
      return false;
    if (Next.MaskResult == Mask)
      return true;
  }
  return false;
}

std::vector<Step> lowerToChunks(const OpenBlock &Block) {
  std::vector<Step> Lowered;
  for (ArrayRef<Step> Rest = Block.Steps; !Rest.empty(); Rest = Rest.drop_front()) {
    Step Whole = Rest.front();
    if (Whole.LaneTypes == nullptr) {
      Lowered.push_back(Whole);
      continue;
    }
    if (isUnread(Whole.MaskResult, Rest.drop_front()))
      Whole.MaskResult = sreg::Discard;
    addSpreads(Lowered, Block, Whole);
    for (unsigned Index = 0; Index < Block.WaveSize / ChunkLanes; ++Index)
      Lowered.push_back(stepForChunk(Whole, Index));
  }
  return Lowered;
}

} // namespace headroom::emulator
