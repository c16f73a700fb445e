// An instruction's disassembly, cut into mnemonic, operands and modifiers.
//
// The emulator reads LLVM's text rather than its MCInst. The text is documented and alike in every
// generation, while MCInst's opcodes and operand order are private to LLVM's backend.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace headroom::emulator {

/// Refers to the text that it was made from. Operands and modifiers are taken out as they are
/// understood, so that whatever is left over can be refused instead of ignored.
class Syntax {
public:
  explicit Syntax(llvm::StringRef Text);

  /// Without the suffix that names the encoding, such as _e32 or _sdwa.
  llvm::StringRef mnemonic() const { return Mnemonic; }

  size_t operandsLeft() const { return Operands.size(); }
  /// Empty if there is none left.
  llvm::StringRef takeOperand();

  /// What follows the colon of a modifier such as offset:16; empty for one such as clamp.
  std::optional<llvm::StringRef> takeModifier(llvm::StringRef Name);
  bool takeFlag(llvm::StringRef Name) { return takeModifier(Name).has_value(); }
  std::optional<int64_t> takeNumber(llvm::StringRef Name);
  /// For a list such as quad_perm:[1,0,3,2]. Empty if the modifier is absent.
  llvm::SmallVector<unsigned, 8> takeList(llvm::StringRef Name);
  /// For a list of bits such as op_sel:[1,0], with its first entry as bit 0.
  unsigned takeBits(llvm::StringRef Name, unsigned Default = 0);

  void takeEverything();
  bool isUsedUp() const { return Operands.empty() && Modifiers.empty(); }

private:
  llvm::StringRef Mnemonic;
  llvm::SmallVector<llvm::StringRef, 6> Operands;
  llvm::SmallVector<llvm::StringRef, 6> Modifiers;
};

} // namespace headroom::emulator
