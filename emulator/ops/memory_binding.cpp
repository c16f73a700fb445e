#include "emulator/ops/memory_binding.h"

#include "emulator/ops/modifiers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace headroom::emulator {

static std::optional<Space> spaceOf(StringRef Mnemonic) {
  return StringSwitch<std::optional<Space>>(Mnemonic.split('_').first)
      .Case("global", Space::Global)
      .Case("ds", Space::Lds)
      .Case("flat", Space::Flat)
      .Case("scratch", Space::Scratch)
      .Case("buffer", Space::Buffer)
      .Default(std::nullopt);
}

std::string memoryRowName(StringRef Mnemonic) {
  if (!spaceOf(Mnemonic))
    return {};
  // These parts of a name are options of the row, which its Bind function reads.
  static constexpr StringLiteral Options[] = {"atomic", "rtn", "d16", "hi", "stride64"};
  std::string Name = "*";
  for (StringRef Part : drop_begin(split(Mnemonic, '_'))) {
    Part.consume_back("st64");
    if (!is_contained(Options, Part))
      (Name += '_') += Part;
  }
  return Name;
}

/// Says whether the access bypasses the caches, as an atomic or volatile one does.
static bool takeCachePolicy(Builder &B) {
  for (StringRef Hint : {"slc", "dlc", "nt", "scc"})
    B.Text.takeFlag(Hint);
  bool Coherent = false;
  for (StringRef Scope : {"glc", "sc0", "sc1"})
    Coherent |= B.Text.takeFlag(Scope);
  return Coherent;
}

/// Reads what follows the lanes' address and the data, and adds the step.
static Step &emitAccess(Builder &B, const Operation &Row, Operand Address) {
  Step &Added = B.emit(Row.Code);
  Added.Where = *spaceOf(B.Text.mnemonic());
  Added.Sources[0] = Address;
  Added.Immediate = B.Text.takeNumber("offset").value_or(0);
  if (Added.Where == Space::Buffer) {
    Added.Sources[3] = B.takeScalar();
    if (B.Text.takeFlag("offen") != Address.IsVector)
      B.refuse();
  }
  if (Added.Where != Space::Lds && Added.Where != Space::Flat)
    Added.Sources[1] = B.takeScalar();
  Added.WideAddress = Added.Where == Space::Flat ||
                      (Added.Where == Space::Global && Added.Sources[1].Register == sreg::Zero);
  return Added;
}

void bindLoad(Builder &B, const Operation &Row) {
  StringRef Mnemonic = B.Text.mnemonic();
  if (takeCachePolicy(B) &&
      (spaceOf(Mnemonic) == Space::Global || spaceOf(Mnemonic) == Space::Flat))
    B.emit("before_coherent_load", 0, {});

  uint16_t Result = B.takeVectorRegister();
  bool IntoHalf = Mnemonic.contains("_d16");
  Operand Loaded = IntoHalf ? B.temporary() : Operand::vector(Result);
  emitAccess(B, Row, B.takeSource()).Result = Loaded.Register;
  if (IntoHalf)
    emitInsert(B, Result, Field::half(Mnemonic.contains("_hi")), Loaded, Operand::vector(Result));
}

void bindStore(Builder &B, const Operation &Row) {
  takeCachePolicy(B);
  Operand Address = B.takeSource();
  Operand Data = B.takeSource();
  if (spaceOf(B.Text.mnemonic()) == Space::Buffer)
    std::swap(Address, Data);
  if (!Data.IsVector)
    return B.refuse();
  if (B.Text.mnemonic().contains("_d16_hi"))
    Data = B.compute("v_lshrrev_b32", {Operand::constant(16), Data});
  emitAccess(B, Row, Address).Sources[2] = Data;
}

/// The two offsets count elements, or runs of 64 elements.
static Step &emitOneOfTwo(Builder &B, const Operation &Row, Operand Address, unsigned Which) {
  StringRef Mnemonic = B.Text.mnemonic();
  unsigned Stride =
      4 * Row.Words * (Mnemonic.contains("st64") || Mnemonic.contains("stride64") ? 64 : 1);
  Step &Added = emitAccess(B, Row, Address);
  Added.Immediate = B.Text.takeNumber(Which == 0 ? "offset0" : "offset1").value_or(0) * Stride;
  return Added;
}

void bindLoadOfTwo(Builder &B, const Operation &Row) {
  uint16_t Result = B.takeVectorRegister();
  Operand Address = B.takeSource();
  if (Address.Register >= Result && Address.Register < Result + Row.Words)
    Address = B.compute("v_mov_b32", {Address});
  for (unsigned Which = 0; Which < 2; ++Which)
    emitOneOfTwo(B, Row, Address, Which).Result = Result + Which * Row.Words;
}

void bindStoreOfTwo(Builder &B, const Operation &Row) {
  Operand Address = B.takeSource();
  for (unsigned Which = 0; Which < 2; ++Which)
    emitOneOfTwo(B, Row, Address, Which).Sources[2] = Operand::vector(B.takeVectorRegister());
}

void bindAtomic(Builder &B, const Operation &Row) {
  StringRef Mnemonic = B.Text.mnemonic();
  Space Where = *spaceOf(Mnemonic);
  if (Where == Space::Buffer)
    return B.refuse();
  takeCachePolicy(B);
  bool Returns = Where == Space::Lds ? Mnemonic.contains("_rtn")
                                     : B.Text.operandsLeft() == (Where == Space::Flat ? 3 : 4);
  uint16_t Result = Returns ? B.takeVectorRegister() : B.temporary().Register;
  Operand Address = B.takeSource();
  Operand First = Operand::vector(B.takeVectorRegister());
  Operand Second = First;
  if (Row.Types.Sources[2] != ValueType::None)
    Second = Where == Space::Lds ? Operand::vector(B.takeVectorRegister()) : First.skip(Row.Words);

  Step &Added = emitAccess(B, Row, Address);
  Added.Result = Result;
  Added.Sources[2] = First;
  Added.Sources[3] = Second;
}

void bindScalarLoad(Builder &B, const Operation &Row) {
  takeCachePolicy(B);
  Step &Added = B.emit(Row.Code);
  Added.Result = B.takeScalarResult();
  if (Added.Result + Row.Words > sreg::M0)
    B.refuse();
  Added.Sources[1] = B.takeScalar(ValueType::Int64);
  Added.Immediate = B.Text.takeNumber("offset").value_or(0);
  // A constant offset is signed, and a register is not.
  Operand Offset = B.takeScalar();
  if (Offset.Register == sreg::Zero)
    Added.Immediate += static_cast<int32_t>(Offset.Constant[0]);
  else
    Added.Sources[0] = Offset;
}

} // namespace headroom::emulator
