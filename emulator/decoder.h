// Turns machine code into steps, a basic block at a time.
#pragma once

#include "emulator/builder.h"
#include "emulator/disassembler.h"
#include "emulator/program.h"

namespace headroom::emulator {

/// One thread at a time. It must outlive the steps that it makes.
class Decoder {
public:
  Decoder(const Processor &Target, unsigned WaveSize, HostCode Lanes, uint64_t Address,
          llvm::ArrayRef<uint8_t> Code);

  /// Decodes up to the first branch. An instruction that cannot be run becomes a step that fails
  /// the wave which reaches it.
  BasicBlock decodeBlock(uint32_t Offset);

  std::optional<Disassembled> read(uint32_t Offset) const;
  std::string textAt(uint32_t Offset) const;
  bool supports(const Disassembled &Instruction);

private:
  OpenBlock startBlock() { return {{}, Target, WaveSize, UseAvx2, Address, LaneMaps}; }

  const Processor &Target;
  const unsigned WaveSize;
  const bool UseAvx2;
  const uint64_t Address;
  const llvm::ArrayRef<uint8_t> Code;
  const Disassembler Reader;
  std::deque<LaneMap> LaneMaps;
};

} // namespace headroom::emulator
