#include "emulator/coverage.h"

#include "emulator/decoder.h"

namespace headroom::emulator {

std::set<std::string> unsupportedInstructions(const Processor &Target, unsigned WaveSize,
                                              llvm::ArrayRef<uint8_t> Code) {
  Decoder Decode(Target, WaveSize, HostCode::Portable, 0, Code);
  std::set<std::string> Missing;
  // On gfx11, LLVM follows a trap with code that halts the wave by hand. No wave gets there.
  bool AfterTrap = false;
  for (uint32_t Offset = 0; Offset < Code.size();) {
    std::optional<Disassembled> Instruction = Decode.read(Offset);
    Offset += Instruction ? Instruction->Size : 4;
    if (!Instruction)
      continue;
    llvm::StringRef Mnemonic = Syntax(Instruction->Text).mnemonic();
    if (!Decode.supports(*Instruction) && !(AfterTrap && Mnemonic.starts_with("s_")))
      Missing.insert(Mnemonic.str());
    if (Mnemonic == "s_trap")
      AfterTrap = Target.major() == 11;
    else if (Mnemonic == "s_sethalt")
      AfterTrap = false;
  }
  return Missing;
}

} // namespace headroom::emulator
