// What an operation's Bind function works with: one instruction's text in, its steps out.
#pragma once

#include "emulator/operation.h"
#include "emulator/syntax.h"

#include "llvm/ADT/ArrayRef.h"

#include <deque>

namespace headroom {
struct Processor;
}

namespace headroom::emulator {

/// The block that is being decoded, and what holds for all of its instructions.
struct OpenBlock : BasicBlock {
  const Processor &Target;
  unsigned WaveSize;
  bool UseAvx2;
  uint64_t CodeAddress;
  /// Outlives the steps that point into it.
  std::deque<LaneMap> &LaneMaps;

  bool Ended = false;
  /// Between s_set_gpr_idx_on and s_set_gpr_idx_off, which operands of a move M0 offsets.
  bool IndexesSource = false;
  bool IndexesResult = false;

  Handler pick(const Handlers &Code) const { return UseAvx2 ? Code.Avx2 : Code.Portable; }
};

/// Anything that a Bind function does not understand makes it call refuse() and carry on. The
/// decoder then throws the instruction's steps away.
class Builder {
public:
  Builder(OpenBlock &Into, llvm::StringRef Disassembly, uint32_t NextOffset, int64_t FirstImmediate)
      : Into(Into), Text(Disassembly), NextOffset(NextOffset), FirstImmediate(FirstImmediate) {}

  OpenBlock &Into;
  Syntax Text;
  /// Where the following instruction lies in the program's code.
  const uint32_t NextOffset;
  const int64_t FirstImmediate;

  void refuse() { Refused = true; }
  bool isRefused() const { return Refused || !Text.isUsedUp(); }
  unsigned vgprsNeeded() const { return VgprsNeeded; }

  /// Reads a register or a constant. "off" and "null" are zero.
  Operand parse(llvm::StringRef Word, ValueType Type = ValueType::Int32);
  Operand takeSource(ValueType Type = ValueType::Int32) { return parse(Text.takeOperand(), Type); }
  /// These insist on one kind of operand.
  Operand takeScalar(ValueType Type = ValueType::Int32);
  uint16_t takeVectorRegister();
  uint16_t takeScalarResult();

  /// A pair of vector registers that lasts until the end of the instruction.
  Operand temporary();

  /// The reference lasts until the next step is added.
  Step &emit(Handlers Code);

  /// Adds a step that runs the named operation of the table.
  Step &emit(llvm::StringRef Name, uint16_t Result, llvm::ArrayRef<Operand> Sources);
  /// The same for a vector operation, in every lane, into a temporary.
  Operand compute(llvm::StringRef Name, llvm::ArrayRef<Operand> Sources);

private:
  Operand parseRegisterRange(llvm::StringRef Word);

  bool Refused = false;
  unsigned VgprsNeeded = 0;
  unsigned NextTemporary = vreg::Temporaries;
};

} // namespace headroom::emulator
