#include "isa/disassembler.h"

#include "isa/register_names.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCFixup.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace headroom::isa {

static constexpr StringLiteral TripleName = "amdgcn-amd-amdhsa";

const Target &amdgpuTarget() {
  static const Target *Found = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    std::string Ignored;
    return TargetRegistry::lookupTarget(Triple(TripleName), Ignored);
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

namespace {
/// LLVM crashes where a literal lies past the bytes that it has, or that it allows an instruction.
struct RoomForAnyLiteral : MCAsmInfo {
  static constexpr unsigned Bytes = 32;
  RoomForAnyLiteral() { MaxInstLength = Bytes; }
};
} // namespace

struct Disassembler::Parts {
  Parts(const Target &Amdgpu, StringRef ProcessorName, unsigned WaveSize)
      : WaveSize(WaveSize), RegisterInfo(Amdgpu.createMCRegInfo(Platform)),
        Assembly(Amdgpu.createMCAsmInfo(*RegisterInfo, Platform, MCTargetOptions())),
        Instructions(Amdgpu.createMCInstrInfo()),
        Subtarget(Amdgpu.createMCSubtargetInfo(Platform, nameInLlvm(ProcessorName),
                                               featuresInLlvm(ProcessorName, WaveSize))),
        Context(Platform, &Roomy, RegisterInfo.get(), Subtarget.get()),
        Reader(Amdgpu.createMCDisassembler(*Subtarget, Context)),
        Writer(Amdgpu.createMCCodeEmitter(*Instructions, Context)),
        Printer(Amdgpu.createMCInstPrinter(Platform, 0, *Assembly, *Instructions, *RegisterInfo)) {}

  SmallString<96> print(const MCInst &Machine) const;
  SmallString<16> encode(const MCInst &Machine) const;
  MCInst withoutHiddenMarks(MCInst Machine, StringRef Text) const;
  void listRegisters(const MCInst &Machine, Disassembled &Into) const;

  const Triple Platform{TripleName};
  const unsigned WaveSize;
  std::unique_ptr<MCRegisterInfo> RegisterInfo;
  std::unique_ptr<MCAsmInfo> Assembly;
  std::unique_ptr<MCInstrInfo> Instructions;
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  RoomForAnyLiteral Roomy;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Reader;
  std::unique_ptr<MCCodeEmitter> Writer;
  std::unique_ptr<MCInstPrinter> Printer;
};

SmallString<96> Disassembler::Parts::print(const MCInst &Machine) const {
  SmallString<96> Padded;
  raw_svector_ostream Stream(Padded);
  Printer->printInst(&Machine, 0, "", *Subtarget, Stream);
  // Older compilers read a lane straight into M0, as the ISA guides allow and LLVM no longer does.
  StringRef Text = Padded.str().trim();
  auto [Result, Remark] = Text.split(" m0/*");
  if (!Text.starts_with("v_read") || Remark.empty() || Result.contains(' '))
    return Text;
  return {Result, " m0", Remark.split("*/").second};
}

SmallString<16> Disassembler::Parts::encode(const MCInst &Machine) const {
  SmallString<16> Bytes;
  SmallVector<MCFixup, 1> Fixups;
  Writer->encodeInstruction(Machine, Bytes, Fixups, *Subtarget);
  return Bytes;
}

/// LLVM keeps the marks of an operand, or of a cache policy, in a few bits, and prints only those
/// that suit its type or the processor. Such a bit changes the bytes but not the text.
MCInst Disassembler::Parts::withoutHiddenMarks(MCInst Machine, StringRef Text) const {
  for (MCOperand &Field : Machine) {
    int64_t Marks = Field.isImm() && isUInt<5>(Field.getImm()) ? Field.getImm() : 0;
    for (int64_t Rest = Marks; Rest != 0; Rest &= Rest - 1) {
      int64_t Kept = Field.getImm();
      Field.setImm(Kept ^ (Rest & -Rest));
      if (print(Machine) != Text)
        Field.setImm(Kept);
    }
  }
  return Machine;
}

void Disassembler::Parts::listRegisters(const MCInst &Machine, Disassembled &Into) const {
  // LLVM's tables name the whole pair where a vector instruction takes a lane mask.
  bool HasNarrowMasks = WaveSize == 32 && !Into.Text.starts_with("s_");
  auto Add = [&](SmallVectorImpl<Registers> &List, MCRegister Register, bool IsImplicit) {
    std::optional<Registers> Range = parseLlvmRegisters(RegisterInfo->getName(Register));
    if (Range && IsImplicit && HasNarrowMasks && Range->Kind != File::FlatScratch)
      Range->Count = 1;
    if (Range && Range->Kind != File::Null && !is_contained(List, *Range))
      List.push_back(*Range);
  };

  const MCInstrDesc &Described = Instructions->get(Machine.getOpcode());
  for (auto [Index, Field] : enumerate(Machine))
    if (Field.isReg())
      Add(Index < Described.getNumDefs() ? static_cast<SmallVectorImpl<Registers> &>(Into.Writes)
                                         : Into.Reads,
          Field.getReg(), /*IsImplicit=*/false);
  for (MCPhysReg Each : Described.implicit_uses())
    Add(Into.Reads, Each, /*IsImplicit=*/true);
  for (MCPhysReg Each : Described.implicit_defs())
    Add(Into.Writes, Each, /*IsImplicit=*/true);
}

Disassembler::Disassembler(StringRef ProcessorName, unsigned WaveSize)
    : Llvm(std::make_unique<Parts>(amdgpuTarget(), ProcessorName, WaveSize)) {}

Disassembler::~Disassembler() = default;

std::optional<Disassembled> Disassembler::read(ArrayRef<uint8_t> Bytes) const {
  MCInst Machine;
  uint64_t Size = 0;
  std::array<uint8_t, RoomForAnyLiteral::Bytes> Enough{};
  copy(Bytes.take_front(Enough.size()), Enough.begin());
  if (Llvm->Reader->getInstruction(Machine, Size, Enough, 0, nulls()) != MCDisassembler::Success ||
      Size > Bytes.size() || Size > Llvm->Assembly->getMaxInstLength(Llvm->Subtarget.get()))
    return std::nullopt;
  // LLVM reports success for a register field that names no register, and leaves a hole.
  if (!all_of(Machine, [](const MCOperand &Field) { return Field.isValid(); }))
    return std::nullopt;
  if (hasReservedSelector(Llvm->Instructions->getName(Machine.getOpcode()), Bytes))
    return std::nullopt;

  const MCInstrDesc &Described = Llvm->Instructions->get(Machine.getOpcode());
  Disassembled Read;
  Read.Size = Size;
  Read.ResultCount = Described.getNumDefs();
  Read.MayLoad = Described.mayLoad();
  Read.MayStore = Described.mayStore();
  Read.MayBranch = Described.isBranch() || Described.isCall() || Described.isReturn();
  for (const MCOperand &Field : Machine)
    if (Field.isImm())
      Read.Immediates.push_back(Field.getImm());

  Read.Text = Llvm->print(Machine);
  // LLVM remarks on an operand that its field does not allow, and would crash in encoding it.
  if (!Read.Text.str().contains("/*"))
    Read.Encoded = Llvm->encode(Size >= 8 ? Llvm->withoutHiddenMarks(Machine, Read.Text) : Machine);
  Llvm->listRegisters(Machine, Read);
  return Read;
}

} // namespace headroom::isa
