#include "emulator/ops/modifiers.h"

#include "emulator/ops/vector_binding.h"

#include "llvm/Support/MathExtras.h"

#include <bit>

using namespace llvm;

namespace headroom::emulator {

static bool unwrap(StringRef &Word, StringRef Open, StringRef Close) {
  return Word.consume_front(Open) && Word.consume_back(Close);
}

WrittenSource takeWrittenSource(Builder &B, ValueType Type) {
  StringRef Word = B.Text.takeOperand();
  WrittenSource Source;
  bool IsNumber = Word.size() > 1 && std::isdigit(Word[1]) != 0;
  Source.Negate = unwrap(Word, "neg(", ")") || (!IsNumber && Word.consume_front("-"));
  Source.Absolute = unwrap(Word, "|", "|");
  Source.SignExtend = unwrap(Word, "sext(", ")");
  if (Word.consume_back(".h"))
    Source.Part = Field::half(true);
  Word.consume_back(".l");
  Source.Plain = B.parse(Word, Type);
  return Source;
}

std::optional<Field> takeSelector(Builder &B, const Twine &Name) {
  std::optional<StringRef> Selector = B.Text.takeModifier(Name.str());
  if (!Selector)
    return std::nullopt;
  if (*Selector == "DWORD")
    return Field();
  unsigned Width = Selector->starts_with("BYTE") ? 8 : 16;
  return Field{(Selector->back() - '0') * Width, Width};
}

Operand prepareSource(Builder &B, const WrittenSource &Source, ValueType Type) {
  Operand Value = Source.Plain;
  // A 16-bit operation ignores the high half by itself.
  if (Source.Part.Shift != 0 || Source.Part.Width < std::min(bitsOf(Type), 32U))
    Value = B.compute(
        Source.SignExtend ? "v_bfe_i32" : "v_bfe_u32",
        {Value, Operand::constant(Source.Part.Shift), Operand::constant(Source.Part.Width)});

  uint32_t Sign = bitsOf(Type) == 16 ? 0x8000 : 0x80000000;
  uint32_t Keep = Source.Absolute ? ~Sign : ~0U;
  uint32_t Flip = Source.Negate ? Sign : 0;
  if (isFloat(Type) && !Source.Absolute) {
    Value.Flip = Flip;
  } else if (Source.Absolute || Source.Negate) {
    Value = B.compute(bitsOf(Type) == 64 ? "change_sign_b64" : "change_sign_b32",
                      {Value, Operand::constant(Keep), Operand::constant(Flip)});
  }
  return Value;
}

OutputModifiers takeOutputModifiers(Builder &B, const Operation *&Row) {
  OutputModifiers Modifiers;
  if (isFloat(Row->Types.Result)) {
    Modifiers.Clamp = B.Text.takeFlag("clamp");
    Modifiers.Scale = static_cast<float>(B.Text.takeNumber("mul").value_or(1)) /
                      static_cast<float>(B.Text.takeNumber("div").value_or(1));
  } else if (B.Text.takeFlag("clamp")) {
    const Operation *Saturating =
        OperationTable::get().find(vectorRowName(B.Text.mnemonic()) + ":clamp");
    if (Saturating == nullptr)
      B.refuse();
    else
      Row = Saturating;
  }
  return Modifiers;
}

Operand applyOutputModifiers(Builder &B, Operand Value, ValueType Type, OutputModifiers Modifiers) {
  std::string Suffix = "_f" + std::to_string(bitsOf(Type));
  if (Modifiers.Scale != 1)
    Value = B.compute("scale" + Suffix,
                      {Value, Operand::constant(std::bit_cast<uint32_t>(Modifiers.Scale))});
  return Modifiers.Clamp ? B.compute("clamp" + Suffix, {Value}) : Value;
}

Step &emitInsert(Builder &B, uint16_t Register, Field Part, Operand Value, Operand Rest) {
  uint32_t Mask = maskTrailingOnes<uint32_t>(Part.Width) << Part.Shift;
  return B.emit("insert_bits", Register,
                {Value, Rest, Operand::constant(Part.Shift), Operand::constant(Mask)});
}

void delayResult(Builder &B, size_t Index) {
  std::vector<Step> &Steps = B.Into.Steps;
  uint16_t Register = Steps[Index].Result;
  auto IsIt = [&](const Operand &Source) { return Source.IsVector && Source.Register == Register; };
  if (none_of(drop_begin(Steps, Index + 1),
              [&](const Step &Later) { return any_of(Later.Sources, IsIt); }))
    return;
  Operand Held = B.temporary();
  Steps[Index].Result = Held.Register;
  B.emit("v_mov_b32", Register, {Held});
}

} // namespace headroom::emulator
