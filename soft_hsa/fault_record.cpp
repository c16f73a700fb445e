#include "soft_hsa/fault_record.h"

#include "code_object/place_text.h"
#include "soft_hsa/fault_text.h"

#include "llvm/Support/FormatVariadic.h"

namespace headroom::soft_hsa {

static diagnostics::FaultKind publicKind(emulator::FaultKind Kind) {
  switch (Kind) {
  case emulator::FaultKind::BadAddress:
    return diagnostics::FaultKind::BadAddress;
  case emulator::FaultKind::LdsOutOfBounds:
    return diagnostics::FaultKind::LdsOutOfBounds;
  case emulator::FaultKind::StackOverflow:
    return diagnostics::FaultKind::StackOverflow;
  case emulator::FaultKind::Trap:
    return diagnostics::FaultKind::Trap;
  case emulator::FaultKind::NoHostMemory:
    return diagnostics::FaultKind::HostLimit;
  case emulator::FaultKind::Timeout:
    return diagnostics::FaultKind::Timeout;
  case emulator::FaultKind::EndlessLoop:
    return diagnostics::FaultKind::Deadlock;
  default:
    return diagnostics::FaultKind::BadInstruction;
  }
}

static diagnostics::Place placeOfFault(const emulator::Fault &Raw, const LoadedImage &Code) {
  if (Raw.Kind != emulator::FaultKind::BadAddress)
    return {};
  if (Raw.Access == emulator::AccessKind::Atomic &&
      Code.Memory.find(Code.Gpu, Raw.Address).Rights == Region::Access::NoAtomics)
    return {diagnostics::AddressKind::NoAtomics};
  return Code.Memory.placeOf(Code.Gpu, Raw.Address, Raw.Size);
}

FaultRecord::FaultRecord(const emulator::Fault &Raw, const LoadedImage &Code,
                         const hsa_kernel_dispatch_packet_t &Packet, std::optional<Seconds> Timeout)
    : Callers(Code.imageAddressesOf(Raw.Callers)) {
  Fault.Where = placeOfFault(Raw, Code);
  Summary = summarizeFault(Raw, Fault.Where, Packet, Timeout.value_or(Seconds()));
  Fault.Kind = publicKind(Raw.Kind);
  Fault.Summary = Summary.c_str();
  Fault.ImageAddress = Raw.Pc - Code.Base;
  Fault.Instruction = Raw.Instruction.c_str();
  llvm::copy(Raw.Workgroup, Fault.Workgroup);
  Fault.WorkItem = Raw.WorkItem;
  Fault.Address = Raw.Address;
  Fault.Callers = Callers.data();
  Fault.CallerCount = Callers.size();
}

WaveGroups::WaveGroups(llvm::ArrayRef<emulator::WavePlace> Waves, const LoadedImage &Code) {
  constexpr size_t MostGroups = 8;
  auto IdOf = [](const emulator::WavePlace *Wave) {
    return std::tie(Wave->Workgroup, Wave->WorkItem);
  };
  // Waves at different instructions of one line are in one place, to a reader.
  std::map<std::vector<uint64_t>, std::string> Texts;
  std::map<std::pair<bool, llvm::StringRef>, size_t> Indexes;
  for (const emulator::WavePlace &Each : Waves) {
    auto [Text, IsNewText] = Texts.try_emplace(Each.Stack);
    if (IsNewText)
      Text->second = describeStack(Code.Sources, Code.imageAddressesOf(Each.Stack));
    auto [Index, IsNew] = Indexes.try_emplace({Each.IsAtBarrier, Text->second}, Groups.size());
    Group &Own = IsNew ? Groups.emplace_back(&Each) : Groups[Index->second];
    ++Own.Count;
    if (IdOf(&Each) < IdOf(Own.First))
      Own.First = &Each;
  }
  llvm::sort(Groups, [&](const Group &Left, const Group &Right) {
    return std::pair(Right.Count, IdOf(Left.First)) < std::pair(Left.Count, IdOf(Right.First));
  });

  for (Group &Each : llvm::MutableArrayRef(Groups).take_front(MostGroups)) {
    bool IsOne = Each.Count == 1;
    Each.Stack = Code.imageAddressesOf(Each.First->Stack);
    Each.Summary = llvm::formatv("{0} {1} {2}", Each.Count, IsOne ? "wave is" : "waves are",
                                 Each.First->IsAtBarrier ? "at a barrier" : "running");
    diagnostics::Fault &Added = Faults.emplace_back();
    Added.Summary = Each.Summary.c_str();
    Added.ImageAddress = Each.Stack.front();
    llvm::copy(Each.First->Workgroup, Added.Workgroup);
    Added.WorkItem = Each.First->WorkItem;
    Added.Callers = Each.Stack.data() + 1;
    Added.CallerCount = Each.Stack.size() - 1;
  }
}

} // namespace headroom::soft_hsa
