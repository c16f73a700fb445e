#include "emulator/disassembler.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace headroom::emulator {

static constexpr StringLiteral TripleName = "amdgcn-amd-amdhsa";

static const Target &amdgpuTarget() {
  static const Target *Found = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    std::string Ignored;
    return TargetRegistry::lookupTarget(TripleName, Ignored);
  }();
  return *Found;
}

/// LLVM reads an SDWA word with a reserved selector, and then crashes in printing it.
static bool hasReservedSelector(StringRef Opcode, ArrayRef<uint8_t> Bytes) {
  if (!Opcode.contains("_sdwa"))
    return false;
  auto IsReserved = [&](size_t Index) { return Bytes[Index] % 8 == 7; };
  bool HasResultSelector = !Opcode.starts_with("V_CMP");
  return IsReserved(6) || IsReserved(7) ||
         (HasResultSelector && (IsReserved(5) || Bytes[5] / 8 % 4 == 3));
}

struct Disassembler::Parts {
  Parts(const Target &Amdgpu, StringRef ProcessorName, unsigned WaveSize)
      : Registers(Amdgpu.createMCRegInfo(TripleName)),
        Assembly(Amdgpu.createMCAsmInfo(*Registers, TripleName, MCTargetOptions())),
        Instructions(Amdgpu.createMCInstrInfo()),
        Subtarget(Amdgpu.createMCSubtargetInfo(TripleName, ProcessorName,
                                               "+wavefrontsize" + std::to_string(WaveSize))),
        Context(Triple(TripleName), Assembly.get(), Registers.get(), Subtarget.get()),
        Reader(Amdgpu.createMCDisassembler(*Subtarget, Context)),
        Printer(Amdgpu.createMCInstPrinter(Triple(TripleName), 0, *Assembly, *Instructions,
                                           *Registers)) {}

  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Assembly;
  std::unique_ptr<MCInstrInfo> Instructions;
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Reader;
  std::unique_ptr<MCInstPrinter> Printer;
};

Disassembler::Disassembler(StringRef ProcessorName, unsigned WaveSize)
    : Llvm(std::make_unique<Parts>(amdgpuTarget(), ProcessorName, WaveSize)) {}

Disassembler::~Disassembler() = default;

std::optional<Disassembled> Disassembler::read(ArrayRef<uint8_t> Bytes) const {
  MCInst Machine;
  uint64_t Size = 0;
  if (Llvm->Reader->getInstruction(Machine, Size, Bytes, 0, nulls()) != MCDisassembler::Success)
    return std::nullopt;
  // LLVM reports success for a register field that names no register, and leaves a hole.
  if (!all_of(Machine, [](const MCOperand &Field) { return Field.isValid(); }))
    return std::nullopt;
  if (hasReservedSelector(Llvm->Instructions->getName(Machine.getOpcode()), Bytes))
    return std::nullopt;

  std::string Text;
  raw_string_ostream Stream(Text);
  Llvm->Printer->printInst(&Machine, 0, "", *Llvm->Subtarget, Stream);
  const auto *Immediate = find_if(Machine, [](const MCOperand &Field) { return Field.isImm(); });
  return Disassembled{StringRef(Text).trim().str(), static_cast<unsigned>(Size),
                      Immediate == Machine.end() ? 0 : Immediate->getImm()};
}

} // namespace headroom::emulator
