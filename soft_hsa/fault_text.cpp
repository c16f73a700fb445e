#include "soft_hsa/fault_text.h"

#include "code_object/place_text.h"
#include "code_object/region_name.h"
#include "emulator/machine/access_text.h"
#include "emulator/machine/launch.h"
#include "support/host_limits.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace headroom::soft_hsa {

static std::string bytes(uint64_t Count) {
  return formatv("{0} byte{1}", Count, Count == 1 ? "" : "s");
}

static std::string describeBounds(const diagnostics::Place &Where, uint64_t Address,
                                  uint64_t Size) {
  uint64_t End = Where.Begin + Where.Size;
  std::string Owner = "an allocation of " + bytes(Where.Size);
  if (Address < Where.Begin)
    return bytes(Where.Begin - Address) + " before " + Owner;
  if (Address < End)
    return "which ends " + bytes(Address + Size - End) + " past " + Owner;
  return bytes(Address - End) + " past " + Owner;
}

std::string describePlace(const diagnostics::Place &Where, uint64_t Address, uint64_t Size) {
  using enum diagnostics::AddressKind;
  switch (Where.Kind) {
  case Null:
    return Address == 0 ? "a null pointer" : "a null pointer plus " + bytes(Address);
  case UnmappedHost:
    return "a host pointer that was never mapped";
  case Freed:
    return "freed memory, once an allocation of " + bytes(Where.Size);
  case OutOfBounds:
    return describeBounds(Where, Address, Size);
  case NotAllowed:
    return "an allocation of " + bytes(Where.Size) + " that this GPU was not allowed to access";
  case ReadOnly:
    return "read-only memory";
  case Uninitialized:
    return "a pointer that was never initialized";
  case NoAtomics:
    return "host memory, which this GPU's atomics do not reach";
  case Unknown:
    break;
  }
  return "which is in no allocation";
}

std::string summarizeFault(const emulator::Fault &Raw, const diagnostics::Place &Where,
                           const hsa_kernel_dispatch_packet_t &Packet, Seconds TimeLimit) {
  using enum emulator::FaultKind;
  std::string Access = emulator::describeAccess(Raw.Access, Raw.Size);
  switch (Raw.Kind) {
  case BadAddress:
    return formatv("{0} at {1:x}, {2}", Access, Raw.Address,
                   describePlace(Where, Raw.Address, Raw.Size));
  case MisalignedAtomic:
    return formatv("misaligned {0} at {1:x}", Access, Raw.Address);
  case LdsOutOfBounds:
    return formatv("{0} at LDS offset {1}, out of bounds of the workgroup's {2}", Access,
                   Raw.Address, bytes(Packet.group_segment_size));
  case StackOverflow:
    return formatv("stack overflow: {0} at offset {1} of a stack of {2}", Access, Raw.Address,
                   bytes(Packet.private_segment_size));
  case Trap:
    return "trap";
  case UnsupportedInstruction:
    return "the software GPU lacks the instruction " + Raw.Instruction;
  case IllegalInstruction:
    return "illegal instruction " + Raw.Instruction;
  case UninitializedSync:
    return formatv("{0} uses resource {1}, which ds_gws_init has not set", Raw.Instruction,
                   Raw.Address);
  case Deadlock:
    return "deadlock: no wave is left running that could end the wait at " + Raw.Instruction;
  case EndlessLoop:
    return "its waves repeat themselves exactly, and read nothing that others could change";
  case Timeout:
    return describeTimeout(TimeLimit);
  case Stall:
    return formatv("for {0} its waves have only gone round loops that change nothing",
                   emulator::StallPeriod);
  case NoHostMemory:
    return ("the software GPU has no room for a wave's stacks" + explainMemoryLimit(Raw.Size))
        .str();
  case BadJump:
    break;
  }
  return formatv("call or jump to {0:x}, which is not code of this image", Raw.Address);
}

static std::string stackOf(const diagnostics::Fault &Found, const SourceMap &Code,
                           llvm::StringRef Indent) {
  std::vector<uint64_t> Stack{Found.ImageAddress};
  Stack.insert(Stack.end(), Found.Callers, Found.Callers + Found.CallerCount);
  return describeStack(Code, Stack, Indent);
}

static std::string workItemOf(const diagnostics::Fault &Found) {
  return formatv("workgroup ({0}, {1}, {2}), work-item {3}", Found.Workgroup[0], Found.Workgroup[1],
                 Found.Workgroup[2], Found.WorkItem);
}

static std::string locate(const diagnostics::Fault &Found, const SourceMap &Code) {
  return " in " + workItemOf(Found) + "\n  " + Found.Summary + stackOf(Found, Code, "  ");
}

std::string explainStall(const diagnostics::Fault &Stall, const SourceMap &Code,
                         const KernelInfo &Kernel) {
  return "warning: kernel " + sourceName(Kernel.Name) + " seems to hang" + locate(Stall, Code) +
         "\n  only the host or another kernel can end that. The threads of a wave run in step, so "
         "one cannot wait in a loop for another: put a barrier between them";
}

std::string explainReport(const diagnostics::KernelReport &Report, const SourceMap *Code,
                          const KernelInfo *Kernel) {
  std::string Subject = Kernel ? "kernel " + sourceName(Kernel->Name) : "a packet";
  if (Report.Refusal)
    return formatv("the software GPU refused {0}: {1}", Subject, Report.Refusal);

  const diagnostics::Fault &Failure = *Report.Failure;
  std::string Text = "the software GPU stopped " + Subject + locate(Failure, *Code);
  for (const diagnostics::Fault &Group : llvm::ArrayRef(Report.Waves, Report.WaveGroupCount))
    Text += formatv("\n  {0}, such as {1}{2}", Group.Summary, workItemOf(Group),
                    stackOf(Group, *Code, "    "));
  if (Failure.Kind != diagnostics::FaultKind::StackOverflow)
    return Text;
  if (Report.StackPassedCap)
    return Text + "\n  no private segment size that the GPU allows is enough";
  return Text + "\n  a private segment size of " + bytes(Report.PeakStack) + " is enough";
}

} // namespace headroom::soft_hsa
