#include "emulator/decoder.h"

#include "emulator/ops/host_code.h"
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
static bool bind(Block &Into, const Disassembled &Instruction, uint32_t Offset) {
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
  for (Step &Added : drop_begin(Into.Steps, FirstStep)) {
    Added.CodeOffset = Offset;
    Added.VgprsNeeded = Build.vgprsNeeded();
  }
  return true;
}

static void endWithFault(Block &Into, FaultKind Kind, uint32_t Offset) {
  Handler Fail = [](Wave &W, const Step &At) {
    return W.fail(At, static_cast<FaultKind>(At.Immediate));
  };
  Into.Steps.push_back(
      {.Execute = Fail, .CodeOffset = Offset, .Immediate = static_cast<int64_t>(Kind)});
  Into.Ended = true;
}

Decoder::Decoder(const Processor &Target, unsigned WaveSize, HostCode Lanes, uint64_t Address,
                 ArrayRef<uint8_t> Code)
    : Target(Target), WaveSize(WaveSize), UseAvx2(Lanes == HostCode::Best && hostHasAvx2()),
      Address(Address), Code(Code), Reader(Target.Name, WaveSize) {}

std::vector<Step> Decoder::decodeBlock(uint32_t Offset) {
  Block Into = startBlock();
  uint16_t Uncounted = 0;
  while (!Into.Ended) {
    size_t FirstStep = Into.Steps.size();
    std::optional<Disassembled> Instruction = read(Offset);
    if (!Instruction)
      endWithFault(Into, FaultKind::IllegalInstruction, Offset);
    else if (!bind(Into, *Instruction, Offset))
      endWithFault(Into, FaultKind::UnsupportedInstruction, Offset);
    else
      Offset += Instruction->Size;

    ++Uncounted;
    if (Into.Steps.size() > FirstStep)
      Into.Steps[FirstStep].Instructions = std::exchange(Uncounted, 0);
  }
  Into.Steps.shrink_to_fit();
  return std::move(Into.Steps);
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
  Block Unused = startBlock();
  return bind(Unused, Instruction, 0);
}

} // namespace headroom::emulator
