#include "emulator/ops/vector_binding.h"

#include "code_object/processor.h"
#include "emulator/ops/cross_lane.h"
#include "emulator/ops/indexing.h"
#include "emulator/ops/modifiers.h"

using namespace llvm;

namespace headroom::emulator {
namespace {

/// Where an instruction's value goes, and what becomes of the rest of that register.
struct Destination {
  enum class Others { Zero, Sign, Preserved };

  Operand Register{};
  Field Part{};
  Others Rest = Others::Zero;
};

} // namespace

std::string vectorRowName(StringRef Mnemonic) {
  if (Mnemonic.consume_front("v_cmpx_"))
    return "v_cmp_" + Mnemonic.str();
  bool OnFloats = Mnemonic.contains("_f32") || Mnemonic.contains("_f16");
  if (Mnemonic.consume_front("v_dual_") || Mnemonic.consume_front("v_pk_") ||
      (OnFloats && Mnemonic.consume_front("s_")))
    return "v_" + Mnemonic.str();
  return Mnemonic.str();
}

/// gfx9 zeroes the high half after a 16-bit result, but for the instructions that can take op_sel.
static bool preservesHighHalf(const Builder &B) {
  static constexpr StringLiteral WithOpSel[] = {
      "v_mad_f16", "v_mad_i16", "v_mad_u16", "v_fma_f16", "v_add_i16",
      "v_sub_i16", "v_min3",    "v_max3",    "v_med3",    "v_div_fixup_f16"};
  return B.Into.Target.major() >= 10 ||
         any_of(WithOpSel, [&](StringRef Name) { return B.Text.mnemonic().starts_with(Name); });
}

static Destination takeDestination(Builder &B, ValueType Type, bool OpSelHigh) {
  WrittenSource Written = takeWrittenSource(B, ValueType::Int32);
  Destination To{Written.Plain};
  if (std::optional<Field> Selected = takeSelector(B, "dst_sel")) {
    StringRef Unused = B.Text.takeModifier("dst_unused").value_or("");
    To.Part = *Selected;
    if (Selected->Width < 32 && Unused != "UNUSED_PAD")
      To.Rest =
          Unused == "UNUSED_SEXT" ? Destination::Others::Sign : Destination::Others::Preserved;
  } else if (bitsOf(Type) == 16 && To.Register.IsVector && preservesHighHalf(B)) {
    To.Part = Field::half(OpSelHigh || Written.Part.Shift != 0);
    To.Rest = Destination::Others::Preserved;
  } else if (OpSelHigh) {
    B.refuse();
  }
  return To;
}

static void writeDestination(Builder &B, const Destination &To, Operand Value, ValueType Type,
                             uint16_t Enable) {
  uint16_t Register = To.Register.Register;
  if (!To.Register.IsVector) {
    B.emit("v_readlane_b32", Register == sreg::Zero ? uint16_t{sreg::Discard} : Register,
           {Value, Operand::constant(0)});
  } else if (To.Part.Width == 32) {
    B.emit(bitsOf(Type) == 64 ? "v_mov_b64" : "v_mov_b32", Register, {Value}).Enable = Enable;
  } else if (To.Rest == Destination::Others::Sign) {
    Operand Extended =
        B.compute("v_bfe_i32", {Value, Operand::constant(0), Operand::constant(To.Part.Width)});
    B.emit("v_lshlrev_b32", Register, {Operand::constant(To.Part.Shift), Extended}).Enable = Enable;
  } else {
    Operand Rest = To.Rest == Destination::Others::Zero ? Operand::constant(0) : To.Register;
    emitInsert(B, Register, To.Part, Value, Rest).Enable = Enable;
  }
}

static size_t countSources(const Signature &Types) {
  return Types.Sources.size() - count(Types.Sources, ValueType::None);
}

/// A source that is not written is VCC if it is a mask, and otherwise the destination.
static void takeSources(Builder &B, const Signature &Types, ArrayRef<unsigned> OpSel,
                        const Destination &To, Step &Main) {
  for (unsigned Position = 0; Position < countSources(Types); ++Position) {
    ValueType Type = Types.Sources[Position];
    if (Type == ValueType::Mask) {
      Main.Sources[Position] =
          B.Text.operandsLeft() > 0 ? B.takeScalar() : Operand::scalar(sreg::Vcc);
      continue;
    }
    WrittenSource Source{To.Register};
    if (B.Text.operandsLeft() > 0)
      Source = takeWrittenSource(B, Type);
    else if (bitsOf(Type) == 16)
      Source.Part = To.Part;

    if (std::optional<Field> Selected = takeSelector(B, "src" + Twine(Position) + "_sel"))
      Source.Part = *Selected;
    if ((Position + 1 < OpSel.size() && OpSel[Position] != 0) ||
        B.Text.mnemonic() == "s_cvt_hi_f32_f16") {
      Source.Part = Field::half(true);
      if (bitsOf(Type) != 16)
        B.refuse();
    }
    if (Position == 0)
      applyDpp(B, Source.Plain, Type, Main.Enable);
    Main.Sources[Position] = prepareSource(B, Source, Type);
  }
}

static void emitCopy(Builder &B, Handlers Code, Step Main) {
  Step &Added = B.emit(Code);
  Main.Execute = Added.Execute;
  Main.LaneTypes = Added.LaneTypes;
  Added = Main;
}

static void bindComparison(Builder &B, const Operation &Row) {
  bool IsScalar = B.Text.mnemonic().starts_with("s_");
  bool WritesExec = B.Text.mnemonic().starts_with("v_cmpx_");
  Step Main;
  if (IsScalar)
    Main.Enable = sreg::EveryLane;
  if (B.Text.operandsLeft() > countSources(Row.Types))
    Main.MaskResult = B.takeScalarResult();
  else
    Main.MaskResult = IsScalar ? sreg::StepMask : sreg::Exec;
  takeSources(B, Row.Types, {}, {}, Main);
  emitCopy(B, Row.Code, Main);

  Operand Mask = Operand::scalar(Main.MaskResult);
  if (IsScalar)
    B.emit("s_cmp_lg_u32", sreg::Discard, {Mask, Operand::constant(0)});
  else if (WritesExec && Main.MaskResult != sreg::Exec)
    B.emit(B.Into.WaveSize == 64 ? "s_mov_b64" : "s_mov_b32", sreg::Exec, {Mask});
}

void bindVector(Builder &B, const Operation &Found) {
  bool IsScalar = B.Text.mnemonic().starts_with("s_");
  if (!IsScalar && (B.Into.IndexesSource || B.Into.IndexesResult))
    return bindIndexedMove(B);
  if (B.Text.mnemonic().starts_with("v_pk_"))
    return bindPacked(B, Found);
  if (Found.Types.Result == ValueType::None)
    return bindComparison(B, Found);

  const Operation *Row = &Found;
  OutputModifiers Modifiers = takeOutputModifiers(B, Row);
  const Signature &Types = Row->Types;
  // Its last entry is the destination's.
  SmallVector<unsigned, 8> OpSel = B.Text.takeList("op_sel");
  Destination To = takeDestination(B, Types.Result, !OpSel.empty() && OpSel.back() != 0);

  Step Main;
  if (IsScalar)
    Main.Enable = sreg::EveryLane;
  if (Types.HasFlag)
    Main.MaskResult = B.takeScalarResult();
  takeSources(B, Types, OpSel, To, Main);

  bool Direct = To.Register.IsVector && To.Part.Width == 32 && !Modifiers.any();
  Operand Value = Direct ? To.Register : B.temporary();
  Main.Result = Value.Register;
  emitCopy(B, Row->Code, Main);
  if (!Direct)
    writeDestination(B, To, applyOutputModifiers(B, Value, Types.Result, Modifiers), Types.Result,
                     Main.Enable);
}

void bindDual(Builder &B, StringRef SecondText) {
  auto BindHalf = [&] {
    const Operation *Row = OperationTable::get().find(vectorRowName(B.Text.mnemonic()));
    if (Row == nullptr)
      return B.refuse();
    Row->Bind(B, *Row);
  };
  BindHalf();
  if (B.isRefused())
    return B.refuse();
  size_t FirstWrite = B.Into.Steps.size() - 1;
  B.Text = Syntax(SecondText);
  BindHalf();
  delayResult(B, FirstWrite);
}

} // namespace headroom::emulator
