#include "emulator/coverage.h"

#include "emulator/decoder.h"

namespace headroom::emulator {

std::set<std::string> unsupportedInstructions(const Processor &Target, unsigned WaveSize,
                                              llvm::ArrayRef<uint8_t> Code) {
  Decoder Decode(Target, WaveSize, HostCode::Portable, 0, Code);
  std::set<std::string> Missing;
  for (uint32_t Offset = 0; Offset < Code.size();) {
    std::optional<Disassembled> Instruction = Decode.read(Offset);
    if (Instruction && !Decode.supports(*Instruction))
      Missing.insert(Syntax(Instruction->Text).mnemonic().str());
    Offset += Instruction ? Instruction->Size : 4;
  }
  return Missing;
}

} // namespace headroom::emulator
