#include "emulator/ops/denormals.h"

#include "emulator/ops/chunk.h"

namespace headroom::emulator {

static unsigned registersOf(ValueType Type) { return bitsOf(Type) == 64 ? 2 : 1; }

static void flushRows(Row *Rows, ValueType Type) {
  U32 Sign = Type == ValueType::Half ? 0x8000 : 0x80000000;
  U32 Exponent = Type == ValueType::Half    ? 0x7c00
                 : Type == ValueType::Float ? 0x7f800000
                                            : 0x7ff00000;
  Row &Top = Rows[registersOf(Type) - 1];
  for (unsigned Lane = 0; Lane < Top.size(); ++Lane) {
    bool Tiny = (Top[Lane] & Exponent) == 0;
    U32 Flushed = Tiny ? Top[Lane] & Sign : Top[Lane];
    Rows[0][Lane] = Tiny ? 0 : Rows[0][Lane];
    Top[Lane] = Flushed;
  }
}

static void flushSource(Wave &W, Operand &Source, ValueType Type, uint16_t Spare) {
  for (unsigned Half = 0; Half < registersOf(Type); ++Half) {
    if (Source.IsVector)
      W.Vectors[Spare + Half] = W.Vectors[Source.Register + Half];
    else
      W.Vectors[Spare + Half].fill(W.word(Source, Half));
  }
  flushRows(&W.Vectors[Spare], Type);
  Source.Register = Spare;
  Source.IsVector = true;
}

const Step *executeFlushingDenormals(Wave &W, const Step &S, const Signature &Types) {
  Step Inner = S;
  for (unsigned Position = 0; Position < Types.Sources.size(); ++Position)
    if ((W.Flushing & keepInputsBit(Types.Sources[Position])) != 0)
      flushSource(W, Inner.Sources[Position], Types.Sources[Position],
                  vreg::Flushed + 2 * Position);
  bool FlushesResult = (W.Flushing & keepResultsBit(Types.Result)) != 0;
  if (FlushesResult)
    Inner.Result = vreg::Staged;

  U64 Active = W.mask(S.Enable);
  U32 Flushing = std::exchange(W.Flushing, 0);
  Inner.Execute(W, Inner);
  W.Flushing = Flushing;

  if (FlushesResult) {
    flushRows(&W.Vectors[vreg::Staged], Types.Result);
    for (unsigned Half = 0; Half < registersOf(Types.Result); ++Half)
      copyLanes(W.Vectors[S.Result + Half].data(), W.Vectors[vreg::Staged + Half].data(), Active);
  }
  return S.next();
}

} // namespace headroom::emulator
