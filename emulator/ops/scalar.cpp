// Scalar arithmetic. Here a bool parameter is SCC, and a flag in the result goes to SCC.
#include "emulator/builder.h"
#include "emulator/ops/integer_math.h"
#include "emulator/wave.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace headroom::emulator {

template <typename T> static T readScalar(const Wave &W, const Operand &Source) {
  return static_cast<T>(sizeof(T) == 8 ? W.words(Source) : W.word(Source));
}

template <typename T> static void writeScalar(Wave &W, unsigned Register, T Value) {
  if constexpr (sizeof(T) == 8)
    W.setPair(Register, Value);
  else if constexpr (!std::is_same_v<T, NoValue>)
    W.Scalars[Register] = Value;
}

namespace {
template <typename Function, typename Value, typename... Parameters> struct ScalarDriver {
  static const Step *execute(Wave &W, const Step &S) {
    Flagged<Value> Result = [&]<size_t... Positions>(std::index_sequence<Positions...>) {
      return splitResult(Function()(readScalar<Parameters>(W, S.Sources[Positions])...));
    }(std::index_sequence_for<Parameters...>());
    writeScalar(W, S.Result, Result.Value);
    if (Shape<Function>::Types.HasFlag)
      W.Scalars[sreg::Scc] = Result.Flag;
    return S.next();
  }
};
} // namespace

/// Where one source is not written, the destination is the first.
static void bindScalar(Builder &B, const Operation &Row) {
  Step &Added = B.emit(Row.Code);
  if (Row.Types.Result != ValueType::None)
    Added.Result = B.takeScalarResult();
  size_t Values =
      count_if(Row.Types.Sources, [](ValueType Type) { return Type > ValueType::Mask; });
  bool ReadsResult = B.Text.operandsLeft() < Values;
  for (auto [Source, Type] : zip(Added.Sources, Row.Types.Sources)) {
    if (Type == ValueType::Mask)
      Source = Operand::scalar(sreg::Scc);
    else if (Type != ValueType::None)
      Source =
          std::exchange(ReadsResult, false) ? Operand::scalar(Added.Result) : B.takeScalar(Type);
  }
}

template <typename Function> static Operation scalar(Function) {
  Handler Execute = Shape<Function>::template Apply<ScalarDriver>::execute;
  return {bindScalar, forAnyHost(Execute), Shape<Function>::Types};
}

/// The same, with SCC saying whether the result is not zero.
template <typename Returned, typename... Parameters, Returned (*Function)(Parameters...)>
static Operation testingZero(Named<Function>) {
  return scalar([](Parameters... Values) {
    Returned Result = Function(Values...);
    return Flagged<Returned>{Result, Result != 0};
  });
}

/// Combines a source with EXEC, and keeps the old EXEC in the result.
template <typename T, T Combine(T, T)> static Operation savingExec() {
  Handler Execute = [](Wave &W, const Step &S) {
    T Old = readScalar<T>(W, Operand::scalar(sreg::Exec));
    T New = Combine(readScalar<T>(W, S.Sources[0]), Old);
    writeScalar(W, S.Result, Old);
    writeScalar(W, sreg::Exec, New);
    W.Scalars[sreg::Scc] = New != 0;
    return S.next();
  };
  return {bindScalar, forAnyHost(Execute), {valueType<T>(), true, {valueType<T>()}}};
}

/// M0 offsets the source or the result. Past the last register, s0 is read and a write is dropped.
template <typename T, bool OffsetsSource> static Operation relativeMove() {
  Handler Execute = [](Wave &W, const Step &S) {
    U64 Indexed = U64{W.word(S.Sources[1])} + (OffsetsSource ? S.Sources[0].Register : S.Result);
    bool InRange = Indexed + sizeof(T) / 4 <= sreg::GeneralCount;
    if (OffsetsSource)
      writeScalar(W, S.Result, readScalar<T>(W, Operand::scalar(InRange ? Indexed : 0)));
    else if (InRange)
      writeScalar(W, Indexed, readScalar<T>(W, S.Sources[0]));
    return S.next();
  };
  auto Bind = [](Builder &B, const Operation &Row) {
    bindScalar(B, Row);
    B.Into.Steps.back().Sources[1] = Operand::scalar(sreg::M0);
  };
  return {Bind, forAnyHost(Execute), {valueType<T>(), false, {valueType<T>()}}};
}

template <typename T> static T bitNand(T A, T B) { return ~(A & B); }
template <typename T> static T bitNor(T A, T B) { return ~(A | B); }
template <typename T> static T andNotFirst(T A, T B) { return ~A & B; }
template <typename T> static T andNotSecond(T A, T B) { return A & ~B; }
template <typename T> static T orNotFirst(T A, T B) { return ~A | B; }
template <typename T> static T orNotSecond(T A, T B) { return A | ~B; }
template <typename T> static U32 countOnes(T A) { return std::popcount(A); }
template <typename T> static U32 countZeros(T A) { return BitsIn<T> - std::popcount(A); }
template <typename T> static T packedBitField(T A, U32 Field) {
  return bitField(A, Field, Field >> 16 & 0x7f);
}
static U32 absolute(I32 A) { return A < 0 ? -static_cast<U32>(A) : A; }
static U32 absoluteDifference(U32 A, U32 B) { return absolute(A - B); }

template <typename T> static T wholeQuads(T A) {
  T Any = (A | A >> 1 | A >> 2 | A >> 3) & static_cast<T>(0x1111111111111111);
  return Any * 0xf;
}

static Flagged<I32> givingOverflow(I64 Exact) {
  return {static_cast<I32>(Exact), !isInt<32>(Exact)};
}

template <unsigned Shift> static Flagged<U32> shiftThenAdd(U32 A, U32 B) {
  U64 Exact = (U64{A} << Shift) + B;
  return {static_cast<U32>(Exact), !isUInt<32>(Exact)};
}

// clang-format off
template <typename T> static void addBitwise(OperationTable &Table) {
  std::string Size = std::to_string(BitsIn<T>);
  auto Add = [&](std::initializer_list<const char *> Stems, const Operation &Row) {
    for (const char *Stem : Stems)
      Table.add(Stem + Size, Row);
  };
  using Signed = std::make_signed_t<T>;
  Add({"s_mov_b"}, scalar(Fn<identity<T>>));
  Add({"s_cmov_b"}, scalar([](T Old, T A, bool Scc) { return Scc ? A : Old; }));
  Add({"s_cselect_b"}, scalar([](T A, T B, bool Scc) { return Scc ? A : B; }));
  Add({"s_movrels_b"}, relativeMove<T, true>());
  Add({"s_movreld_b"}, relativeMove<T, false>());

  Add({"s_not_b"}, testingZero(Fn<bitNot<T>>));
  Add({"s_and_b"}, testingZero(Fn<bitAnd<T>>));
  Add({"s_or_b"}, testingZero(Fn<bitOr<T>>));
  Add({"s_xor_b"}, testingZero(Fn<bitXor<T>>));
  Add({"s_nand_b"}, testingZero(Fn<bitNand<T>>));
  Add({"s_nor_b"}, testingZero(Fn<bitNor<T>>));
  Add({"s_xnor_b"}, testingZero(Fn<bitXnor<T>>));
  Add({"s_andn2_b", "s_and_not1_b"}, testingZero(Fn<andNotSecond<T>>));
  Add({"s_orn2_b", "s_or_not1_b"}, testingZero(Fn<orNotSecond<T>>));
  Add({"s_wqm_b"}, testingZero(Fn<wholeQuads<T>>));

  Add({"s_and_saveexec_b"}, savingExec<T, bitAnd<T>>());
  Add({"s_or_saveexec_b"}, savingExec<T, bitOr<T>>());
  Add({"s_xor_saveexec_b"}, savingExec<T, bitXor<T>>());
  Add({"s_nand_saveexec_b"}, savingExec<T, bitNand<T>>());
  Add({"s_nor_saveexec_b"}, savingExec<T, bitNor<T>>());
  Add({"s_xnor_saveexec_b"}, savingExec<T, bitXnor<T>>());
  Add({"s_andn1_saveexec_b", "s_and_not0_saveexec_b"}, savingExec<T, andNotFirst<T>>());
  Add({"s_andn2_saveexec_b", "s_and_not1_saveexec_b"}, savingExec<T, andNotSecond<T>>());
  Add({"s_orn1_saveexec_b", "s_or_not0_saveexec_b"}, savingExec<T, orNotFirst<T>>());
  Add({"s_orn2_saveexec_b", "s_or_not1_saveexec_b"}, savingExec<T, orNotSecond<T>>());

  Add({"s_lshl_b"}, testingZero(Fn<shiftLeft<T>>));
  Add({"s_lshr_b"}, testingZero(Fn<shiftRight<T>>));
  Add({"s_ashr_i"}, testingZero(Fn<shiftRight<Signed>>));
  Add({"s_bfe_u"}, testingZero(Fn<packedBitField<T>>));
  Add({"s_bfe_i"}, testingZero(Fn<packedBitField<Signed>>));
  Add({"s_bfm_b"}, scalar(Fn<bitMask<T>>));
  Add({"s_brev_b"}, scalar(Fn<reverseBits<T>>));
  Add({"s_bcnt0_i32_b"}, testingZero(Fn<countZeros<T>>));
  Add({"s_bcnt1_i32_b"}, testingZero(Fn<countOnes<T>>));
  Add({"s_ff0_i32_b"}, scalar([](T A) { return firstOneFromBottom<T>(~A); }));
  Add({"s_ff1_i32_b", "s_ctz_i32_b"}, scalar(Fn<firstOneFromBottom<T>>));
  Add({"s_flbit_i32_b", "s_clz_i32_u"}, scalar(Fn<firstOneFromTop<T>>));
  Add({"s_bitset0_b"}, scalar([](T Old, U32 Bit) { return Old & ~shiftLeft<T>(1, Bit); }));
  Add({"s_bitset1_b"}, scalar([](T Old, U32 Bit) { return Old | shiftLeft<T>(1, Bit); }));
  Add({"s_bitcmp0_b"}, scalar([](T A, U32 Bit) { return shiftRight(A, Bit) % 2 == 0; }));
  Add({"s_bitcmp1_b"}, scalar([](T A, U32 Bit) { return shiftRight(A, Bit) % 2 != 0; }));
}

/// A 16-bit Right is the constant of an s_cmpk.
template <typename Left, typename Right>
static void addScalarComparisons(OperationTable &T, const std::string &Stem, const char *Type) {
  T.add(Stem + "_lt_" + Type, scalar([](Left A, Right B) { return A < B; }));
  T.add(Stem + "_le_" + Type, scalar([](Left A, Right B) { return A <= B; }));
  T.add(Stem + "_eq_" + Type, scalar([](Left A, Right B) { return A == B; }));
  T.add(Stem + "_lg_" + Type, scalar([](Left A, Right B) { return A != B; }));
  T.add(Stem + "_ge_" + Type, scalar([](Left A, Right B) { return A >= B; }));
  T.add(Stem + "_gt_" + Type, scalar([](Left A, Right B) { return A > B; }));
}

void addScalarOperations(OperationTable &T) {
  addBitwise<U32>(T);
  addBitwise<U64>(T);
  addScalarComparisons<I32, I32>(T, "s_cmp", "i32");
  addScalarComparisons<U32, U32>(T, "s_cmp", "u32");
  addScalarComparisons<U64, U64>(T, "s_cmp", "u64");
  addScalarComparisons<I32, I16>(T, "s_cmpk", "i32");
  addScalarComparisons<U32, U16>(T, "s_cmpk", "u32");

  T.add("s_add_u32", scalar(Fn<addGivingCarry>));
  T.add("s_sub_u32", scalar(Fn<subtractGivingBorrow>));
  T.add("s_addc_u32", scalar(Fn<addWithCarry>));
  T.add("s_subb_u32", scalar(Fn<subtractWithBorrow>));
  T.add("s_add_i32", scalar([](I32 A, I32 B) { return givingOverflow(I64{A} + B); }));
  T.add("s_sub_i32", scalar([](I32 A, I32 B) { return givingOverflow(I64{A} - B); }));
  T.add("s_addk_i32", scalar([](I32 A, I16 B) { return givingOverflow(I64{A} + B); }));
  T.add("s_lshl1_add_u32", scalar(Fn<shiftThenAdd<1>>));
  T.add("s_lshl2_add_u32", scalar(Fn<shiftThenAdd<2>>));
  T.add("s_lshl3_add_u32", scalar(Fn<shiftThenAdd<3>>));
  T.add("s_lshl4_add_u32", scalar(Fn<shiftThenAdd<4>>));
  T.add("s_mul_i32", scalar(Fn<multiplyLow>));
  T.add("s_mulk_i32", scalar([](U32 A, I16 B) { return A * B; }));
  T.add("s_mul_hi_u32", scalar(Fn<multiplyHigh>));
  T.add("s_mul_hi_i32", scalar(Fn<multiplyHighSigned>));

  T.add("s_min_i32", scalar([](I32 A, I32 B) { return Flagged<I32>{smaller(A, B), A < B}; }));
  T.add("s_min_u32", scalar([](U32 A, U32 B) { return Flagged<U32>{smaller(A, B), A < B}; }));
  T.add("s_max_i32", scalar([](I32 A, I32 B) { return Flagged<I32>{larger(A, B), A > B}; }));
  T.add("s_max_u32", scalar([](U32 A, U32 B) { return Flagged<U32>{larger(A, B), A > B}; }));
  T.add("s_abs_i32", testingZero(Fn<absolute>));
  T.add("s_absdiff_i32", testingZero(Fn<absoluteDifference>));

  T.add("s_movk_i32 s_sext_i32_i16", scalar([](I16 A) -> I32 { return A; }));
  T.add("s_cmovk_i32", scalar([](I32 Old, I16 A, bool Scc) -> I32 { return Scc ? A : Old; }));
  T.add("s_sext_i32_i8", scalar([](I32 A) { return bitField(A, 0, 8); }));
  T.add("s_flbit_i32 s_cls_i32", scalar(Fn<firstNonSignBit<I32>>));
  T.add("s_flbit_i32_i64 s_cls_i32_i64", scalar(Fn<firstNonSignBit<I64>>));
  T.add("s_pack_ll_b32_b16", scalar([](U32 A, U32 B) { return packHalves(A, B); }));
  T.add("s_pack_lh_b32_b16", scalar([](U32 A, U32 B) { return packHalves(A, B >> 16); }));
  T.add("s_pack_hl_b32_b16", scalar([](U32 A, U32 B) { return packHalves(A >> 16, B); }));
  T.add("s_pack_hh_b32_b16", scalar([](U32 A, U32 B) { return packHalves(A >> 16, B >> 16); }));
  T.add("insert_m0_index", scalar([](U32 Old, U32 A) { return (Old & ~0xffU) | (A & 0xff); }));
}
// clang-format on

} // namespace headroom::emulator
