#include "emulator/builder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <bit>

using namespace llvm;

namespace headroom::emulator {

static std::optional<Operand> parseNamedOperand(StringRef Word) {
  auto Aperture = [](uint64_t High, uint32_t Low) { return Operand::constant(High << 32 | Low); };
  return StringSwitch<std::optional<Operand>>(Word)
      .Cases("off", "null", Operand::constant(0))
      .Cases("vcc", "vcc_lo", Operand::scalar(sreg::Vcc))
      .Case("vcc_hi", Operand::scalar(sreg::Vcc + 1))
      .Cases("exec", "exec_lo", Operand::scalar(sreg::Exec))
      .Case("exec_hi", Operand::scalar(sreg::Exec + 1))
      .Cases("flat_scratch", "flat_scratch_lo", Operand::scalar(sreg::FlatScratch))
      .Case("flat_scratch_hi", Operand::scalar(sreg::FlatScratch + 1))
      .Case("m0", Operand::scalar(sreg::M0))
      .Case("src_scc", Operand::scalar(sreg::Scc))
      .Case("src_shared_base", Aperture(SharedAperture, 0))
      .Case("src_shared_limit", Aperture(SharedAperture, ~0U))
      .Case("src_private_base", Aperture(PrivateAperture, 0))
      .Case("src_private_limit", Aperture(PrivateAperture, ~0U))
      .Default(std::nullopt);
}

/// An inline float takes the format of the operand that it stands for.
static uint64_t floatBits(double Value, ValueType Type) {
  if (bitsOf(Type) == 64)
    return std::bit_cast<uint64_t>(Value);
  if (Type == ValueType::Half)
    return std::bit_cast<uint16_t>(static_cast<_Float16>(Value));
  return std::bit_cast<uint32_t>(static_cast<float>(Value));
}

/// A literal has 32 bits. They are a double's high half, and extend to a 64-bit integer.
static uint64_t literalBits(uint64_t Literal, ValueType Type) {
  if (Type == ValueType::Double && isUInt<32>(Literal))
    return Literal << 32;
  return Type == ValueType::Signed64 ? SignExtend64<32>(Literal) : Literal;
}

static std::optional<Operand> parseConstant(StringRef Word, ValueType Type) {
  if (uint64_t Literal = 0; Word.starts_with("0x") && to_integer(Word, Literal))
    return Operand::constant(literalBits(Literal, Type));
  if (int64_t Integer = 0; to_integer(Word, Integer))
    return Operand::constant(Integer);
  if (double Real = 0; Word.contains('.') && !Word.getAsDouble(Real))
    return Operand::constant(floatBits(Real, Type));
  return std::nullopt;
}

/// Reads the likes of v7, s[2:3] and a[0:3].
Operand Builder::parseRegisterRange(StringRef Word) {
  auto [FirstText, LastText] = Word.substr(1).trim("[]").split(':');
  unsigned First = 0;
  unsigned Last = 0;
  if (to_integer(FirstText, First) && to_integer(LastText.empty() ? FirstText : LastText, Last)) {
    if (Word.front() == 's' && Last < sreg::GeneralCount)
      return Operand::scalar(First);
    if (Word.front() == 'a' && Last < vreg::GeneralCount)
      return Operand::vector(vreg::Accumulators + First);
    if (Word.front() == 'v' && Last < vreg::GeneralCount) {
      VgprsNeeded = std::max(VgprsNeeded, Last + 1);
      return Operand::vector(First);
    }
  }
  refuse();
  return {};
}

Operand Builder::parse(StringRef Word, ValueType Type) {
  if (std::optional<Operand> Named = parseNamedOperand(Word))
    return *Named;
  if (!Word.empty() && !isAlpha(Word.front()))
    if (std::optional<Operand> Constant = parseConstant(Word, Type))
      return *Constant;
  return parseRegisterRange(Word);
}

Operand Builder::takeScalar(ValueType Type) {
  Operand Source = takeSource(Type);
  if (Source.IsVector)
    refuse();
  return Source;
}

uint16_t Builder::takeVectorRegister() {
  Operand Source = takeSource();
  if (!Source.IsVector)
    refuse();
  return Source.Register;
}

uint16_t Builder::takeScalarResult() {
  uint16_t Register = takeScalar().Register;
  return Register == sreg::Zero ? uint16_t{sreg::Discard} : Register;
}

Operand Builder::temporary() {
  if (NextTemporary == vreg::Broadcasts)
    refuse();
  else
    NextTemporary += 2;
  return Operand::vector(NextTemporary - 2);
}

Step &Builder::emit(Handlers Code) {
  return Into.Steps.emplace_back(Step{.Execute = Into.pick(Code), .LaneTypes = Code.LaneTypes});
}

Step &Builder::emit(StringRef Name, uint16_t Result, ArrayRef<Operand> Sources) {
  Step &Added = emit(OperationTable::get().find(Name)->Code);
  Added.Result = Result;
  copy(Sources, Added.Sources.begin());
  return Added;
}

Operand Builder::compute(StringRef Name, ArrayRef<Operand> Sources) {
  Operand Result = temporary();
  emit(Name, Result.Register, Sources).Enable = sreg::EveryLane;
  return Result;
}

} // namespace headroom::emulator
