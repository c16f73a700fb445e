#include "emulator/ops/denormals.h"

#include "emulator/ops/chunk.h"

namespace headroom::emulator {

static void copyFlushed(U32 *To, const U32 *From, ValueType Type, U32 Active) {
  U32 Sign = Type == ValueType::Half ? 0x8000 : 0x80000000;
  U32 Exponent = Type == ValueType::Half    ? 0x7c00
                 : Type == ValueType::Float ? 0x7f800000
                                            : 0x7ff00000;
  size_t TopWord = Type == ValueType::Double ? RowWords : 0;
  Words Top = loadWords(From + TopWord);
  auto Tiny = (Top & Exponent) == 0;
  if (Type == ValueType::Double)
    storeLanes(To, Tiny ? 0 : loadWords(From), Active);
  storeLanes(To + TopWord, Tiny ? Top & Sign : Top, Active);
}

const Step *executeFlushingDenormals(Wave &W, const Step &S) {
  const Signature &Types = *S.LaneTypes;
  Step Inner = S;
  for (unsigned Position = 0; Position < Types.Sources.size(); ++Position) {
    if ((W.Flushing & keepInputsBit(Types.Sources[Position])) == 0)
      continue;
    Inner.SourceChunks[Position] = chunkOffset(vreg::Flushed + 2 * Position);
    copyFlushed(chunkAt(W, Inner.SourceChunks[Position]), chunkAt(W, S.SourceChunks[Position]),
                Types.Sources[Position], ~0U);
  }

  U32 Active = W.Scalars[S.Enable];
  U32 Flushing = std::exchange(W.Flushing, 0);
  Inner.Execute(W, Inner);
  W.Flushing = Flushing;

  if ((Flushing & keepResultsBit(Types.Result)) != 0)
    copyFlushed(chunkAt(W, S.ResultChunk), chunkAt(W, S.ResultChunk), Types.Result, Active);
  return S.next();
}

} // namespace headroom::emulator
