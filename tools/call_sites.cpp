#include "tools/call_sites.h"

#include "emulator/syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

#include <array>
#include <map>

using namespace llvm;

namespace headroom::tools {
namespace {

struct Instruction {
  StringRef Mnemonic;
  /// Padded with empty ones to three.
  std::array<StringRef, 3> Operands;
  /// The address of the next instruction.
  uint64_t End = 0;
};

/// Every call is to an address in scalar registers. A direct one computes it from s_getpc_b64, and
/// may move or spill it before the call. This follows the low half of each such address.
class AddressTracker {
public:
  std::optional<uint32_t> valueOf(StringRef Operand) const {
    auto Found = Values.find(slotName(Operand));
    return Found == Values.end() ? std::nullopt : std::optional(Found->second);
  }

  void apply(const Instruction &Next) {
    auto [Target, First, Second] = std::tie(Next.Operands[0], Next.Operands[1], Next.Operands[2]);
    int64_t Offset = 0;
    if (Next.Mnemonic == "s_getpc_b64")
      assign(Target, Next.End);
    else if (Next.Mnemonic == "s_add_u32" && valueOf(First) && !Second.getAsInteger(0, Offset))
      assign(Target, *valueOf(First) + Offset);
    else if (Next.Mnemonic == "s_mov_b32" || Next.Mnemonic == "s_mov_b64")
      assign(Target, valueOf(First));
    else if (Next.Mnemonic == "v_writelane_b32")
      assign((Target + "." + Second).str(), valueOf(First));
    else if (Next.Mnemonic == "v_readlane_b32")
      assign(Target, valueOf((First + "." + Second).str()));
    else if (Target.starts_with("s"))
      assign(Target, std::nullopt);
  }

private:
  /// A pair goes by its first register: "s[4:5]" is "s4".
  static std::string slotName(StringRef Operand) {
    return Operand.consume_front("s[") ? "s" + Operand.split(':').first.str() : Operand.str();
  }

  void assign(StringRef Operand, std::optional<uint32_t> Value) {
    if (Value)
      Values[slotName(Operand)] = *Value;
    else
      Values.erase(slotName(Operand));
  }

  std::map<std::string, uint32_t> Values;
};

} // namespace

static Instruction splitInstruction(StringRef Text, uint64_t End) {
  emulator::Syntax Parts(Text);
  return {Parts.mnemonic(), {Parts.takeOperand(), Parts.takeOperand(), Parts.takeOperand()}, End};
}

static std::optional<uint64_t> branchTarget(const Instruction &Next) {
  int64_t Words = 0;
  bool Branches = Next.Mnemonic == "s_branch" || Next.Mnemonic.starts_with("s_cbranch_");
  if (!Branches || Next.Operands[0].getAsInteger(0, Words))
    return std::nullopt;
  return Next.End + 4 * int16_t(Words);
}

static void noteCall(const Instruction &Next, const AddressTracker &Registers, Calls &Found) {
  constexpr StringLiteral ReturnAddress = "s[30:31]";
  bool IsJump = Next.Mnemonic == "s_setpc_b64" && Next.Operands[0] != ReturnAddress;
  if (!IsJump && Next.Mnemonic != "s_swappc_b64")
    return;
  if (std::optional<uint32_t> Callee = Registers.valueOf(Next.Operands[IsJump ? 0 : 1]))
    Found.Direct.insert(*Callee);
  else
    Found.Indirect = true;
}

Calls findCalls(const emulator::Disassembler &Reader, uint64_t Address, ArrayRef<uint8_t> Code) {
  Calls Found;
  AddressTracker Registers;
  // Code after an epilogue is reached by a branch, with the registers as they were at that branch.
  std::map<uint64_t, AddressTracker> AtBranchTargets;

  while (std::optional<emulator::Disassembled> Read = Reader.read(Code)) {
    Code = Code.drop_front(Read->Size);
    Address += Read->Size;
    Instruction Next = splitInstruction(Read->Text, Address);
    noteCall(Next, Registers, Found);
    Registers.apply(Next);

    if (std::optional<uint64_t> Target = branchTarget(Next); Target > Address)
      AtBranchTargets.try_emplace(*Target, Registers);
    auto Resumed = AtBranchTargets.extract(Address);
    if (Resumed && is_contained({"s_branch", "s_setpc_b64", "s_endpgm"}, Next.Mnemonic))
      Registers = std::move(Resumed.mapped());
  }
  return Found;
}

} // namespace headroom::tools
