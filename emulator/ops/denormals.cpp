#include "emulator/ops/denormals.h"

#include "emulator/ops/lane_reader.h"

namespace headroom::emulator {

static void flushChunk(U32 *Values, ValueType Type, U32 Active) {
  U32 Sign = Type == ValueType::Half ? 0x8000 : 0x80000000;
  U32 Exponent = Type == ValueType::Half    ? 0x7c00
                 : Type == ValueType::Float ? 0x7f800000
                                            : 0x7ff00000;
  size_t TopWord = Type == ValueType::Double ? RowWords : 0;
  Words Top = loadWords(Values + TopWord);
  auto Tiny = (Top & Exponent) == 0;
  if (Type == ValueType::Double)
    storeLanes(Values, Tiny ? 0 : loadWords(Values), Active);
  storeLanes(Values + TopWord, Tiny ? Top & Sign : Top, Active);
}

const Step *executeFlushingDenormals(Wave &W, const Step &S) {
  const Signature &Types = *S.LaneTypes;
  Step Inner = S;
  for (unsigned Position = 0; Position < Types.Sources.size(); ++Position) {
    if ((W.Flushing & keepInputsBit(Types.Sources[Position])) == 0)
      continue;
    ValueType Type = Types.Sources[Position];
    Inner.SourceChunks[Position] = chunkOffset(vreg::Flushed + 2 * Position);
    Inner.Sources[Position].IsVector = true;
    U32 *Copy = chunkAt(W, Inner.SourceChunks[Position]);
    storeWords(Copy, readWords(W, S, Position));
    if (Type == ValueType::Double)
      storeWords(Copy + RowWords, loadWords(chunkAt(W, S.SourceChunks[Position]) + RowWords));
    flushChunk(Copy, Type, ~0U);
  }

  U32 Active = W.Scalars[S.Enable];
  U32 Flushing = std::exchange(W.Flushing, 0);
  Inner.Execute(W, Inner);
  W.Flushing = Flushing;

  if ((Flushing & keepResultsBit(Types.Result)) != 0)
    flushChunk(chunkAt(W, S.ResultChunk), Types.Result, Active);
  return S.next();
}

} // namespace headroom::emulator
