#include "emulator/decoder.h"

#include "emulator/ops/host_code.h"
#include "emulator/ops/lowering.h"
#include "emulator/ops/memory_binding.h"
#include "emulator/ops/vector_binding.h"
#include "emulator/wave.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace headroom::emulator {

static const Operation *findOperation(StringRef Mnemonic) {
  const OperationTable &Table = OperationTable::get();
  if (const Operation *Row = Table.find(Mnemonic))
    return Row;
  if (const Operation *Row = Table.find(vectorRowName(Mnemonic)))
    return Row;
  return Table.find(memoryRowName(Mnemonic));
}

/// Adds the instruction's steps to the block, or adds nothing and returns false.
static bool bind(OpenBlock &Into, const Disassembled &Instruction, uint32_t Offset) {
  size_t FirstStep = Into.Steps.size();
  auto [Text, DualText] = StringRef(Instruction.Text).split(" :: ");
  Builder Build(Into, Text, Offset + Instruction.Size, Instruction.FirstImmediate);
  if (!DualText.empty())
    bindDual(Build, DualText);
  else if (const Operation *Row = findOperation(Build.Text.mnemonic()))
    Row->Bind(Build, *Row);
  else
    Build.refuse();

  if (Build.isRefused()) {
    Into.Steps.resize(FirstStep);
    return false;
  }
  for (Step &Added : drop_begin(Into.Steps, FirstStep))
    Added.CodeOffset = Offset;
  if (Build.vgprsNeeded() > Into.VgprsNeeded) {
    Into.VgprsNeeded = Build.vgprsNeeded();
    Into.NeediestOffset = Offset;
  }
  return true;
}

static const Step *failWithKind(Wave &W, const Step &S) {
  return W.fail(S, static_cast<FaultKind>(S.Immediate));
}

static void endWithFault(OpenBlock &Into, FaultKind Kind, uint32_t Offset) {
  Into.Steps.push_back(
      {.Execute = failWithKind, .CodeOffset = Offset, .Immediate = static_cast<int64_t>(Kind)});
  Into.Ended = true;
}

Decoder::Decoder(const Processor &Target, unsigned WaveSize, HostCode Lanes, uint64_t Address,
                 ArrayRef<uint8_t> Code)
    : Target(Target), WaveSize(WaveSize), UseAvx2(Lanes == HostCode::Best && hostHasAvx2()),
      Address(Address), Code(Code), Reader(Target.Name, WaveSize) {}

BasicBlock Decoder::decodeBlock(uint32_t Offset) {
  OpenBlock Into = startBlock();
  for (; !Into.Ended; ++Into.Instructions) {
    std::optional<Disassembled> Instruction = read(Offset);
    if (!Instruction)
      endWithFault(Into, FaultKind::IllegalInstruction, Offset);
    else if (!bind(Into, *Instruction, Offset))
      endWithFault(Into, FaultKind::UnsupportedInstruction, Offset);
    else
      Offset += Instruction->Size;
  }
  Into.Steps = lowerToChunks(Into);
  return std::move(static_cast<BasicBlock &>(Into));
}

std::optional<Disassembled> Decoder::read(uint32_t Offset) const {
  return Offset < Code.size() ? Reader.read(Code.drop_front(Offset)) : std::nullopt;
}

std::string Decoder::textAt(uint32_t Offset) const {
  if (std::optional<Disassembled> Instruction = read(Offset))
    return Instruction->Text;
  return "bytes " + toHex(Code.drop_front(Offset).take_front(4), /*LowerCase=*/true);
}

bool Decoder::supports(const Disassembled &Instruction) {
  OpenBlock Unused = startBlock();
  return bind(Unused, Instruction, 0);
}

} // namespace headroom::emulator
