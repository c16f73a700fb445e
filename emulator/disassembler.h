// LLVM's AMDGPU disassembler, set up for one processor and wave size.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <optional>
#include <string>

namespace headroom::emulator {

struct Disassembled {
  /// In the assembler's syntax, such as "v_add_f32_e64 v0, -v1, s2 clamp".
  std::string Text;
  unsigned Size = 0;
  /// The value of its first immediate field, for those that the text spells symbolically.
  int64_t FirstImmediate = 0;
};

/// One thread at a time.
class Disassembler {
public:
  /// ProcessorName is one that LLVM knows, from gfx8 on.
  Disassembler(llvm::StringRef ProcessorName, unsigned WaveSize);
  ~Disassembler();

  /// Reads the instruction that Bytes starts with, if it starts with one.
  std::optional<Disassembled> read(llvm::ArrayRef<uint8_t> Bytes) const;

private:
  struct Parts;
  std::unique_ptr<Parts> Llvm;
};

} // namespace headroom::emulator
