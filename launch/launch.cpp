#include "launch/launch.h"

#include "code_object/place_text.h"
#include "code_object/region_name.h"
#include "dynamic_hsa/agents.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <atomic>

using namespace llvm;

namespace headroom {

std::string DeviceName::describe() const { return formatv("device {0} ({1})", Number, Processor); }

std::string KernelFacts::describe() const {
  return Info.Name == omp::ConstructorKernelName  ? "the device constructors of " + Path
         : Info.Name == omp::DestructorKernelName ? "the device destructors of " + Path
                                                  : describeKernel(Sources, Info);
}

bool KernelFacts::isOpenMp() const {
  return parseRegionName(Info.Name) || Info.Name == omp::ConstructorKernelName ||
         Info.Name == omp::DestructorKernelName;
}

std::string KernelFacts::describeUnguarded(StringRef Reason) const {
  return formatv("the stack of {0} has no bound and no guard, so on a GPU an overflow would go "
                 "unseen\n  {1}",
                 describe(), Reason);
}

std::optional<Overflow> LoadedGuard::overflow() const {
  auto Load = [](uint32_t &Word) { return std::atomic_ref(Word).load(); };
  uint32_t CheckAndThread = Load(Record->CheckAndThread);
  return Copy.read({Load(Record->StackPointer), Load(Record->Team), CheckAndThread});
}

std::string teamOf(const diagnostics::Fault &Found) {
  auto [X, Y, Z] = Found.Workgroup;
  return Y || Z ? formatv("({0}, {1}, {2})", X, Y, Z).str() : utostr(X);
}

uint64_t Launch::residentLanes(const hsa::Gpu &Gpu) const {
  unsigned WaveSize = Kernel->Info.waveSize();
  uint64_t Waves = uint64_t{Size.Teams} * divideCeil(Size.Threads, WaveSize);
  return std::min<uint64_t>(Waves, Gpu.ComputeUnits * Gpu.WavesPerComputeUnit) * WaveSize;
}

uint32_t Launch::programShareOf(uint32_t PeakStack) const {
  return PeakStack - std::min(PeakStack, Guard ? GuardSlotBytes + GuardSaveBytes : 0);
}

uint64_t Launch::imageAddressOf(uint64_t Address) const {
  return Guard ? Guard->Copy.originalAddress(Address) : Address;
}

std::string Launch::sourceLines(const diagnostics::Fault &Found, StringRef Indent) const {
  std::vector<uint64_t> Stack{imageAddressOf(Found.ImageAddress)};
  for (uint64_t Caller : ArrayRef(Found.Callers, Found.CallerCount))
    Stack.push_back(imageAddressOf(Caller));
  return describeStack(Kernel->Sources, Stack, Indent);
}

std::string Launch::stackReason() const {
  const StackSetting *Setting = Kernel->Setting;
  if (Need.Kind == StackKind::Fixed)
    return "fixed by the compiler";
  if (IsClientsStack)
    return "as the program's runtime asked";
  if (Need.Kind == StackKind::Proven && (!Setting || Setting->Bytes <= Need.Fixed))
    return "proven from its code";
  if (!Setting && IsStackCut)
    return "dynamic: the default for the memory that is free";
  if (!Setting)
    return Need.Kind == StackKind::Unbounded ? "dynamic: the default"
                                             : "dynamic: the default for this grid";
  if (Setting->Bytes > Kernel->Limits.Cap - Need.GuardBytes)
    return "from " + Setting->origin() + ", cut to the cap";
  if (Setting->Bytes < Need.Fixed)
    return "from " + Setting->origin() + ", raised to the fixed frames";
  return "from " + Setting->origin();
}

std::string Launch::describe() const {
  return formatv("{0} teams x {1} threads, {2} mode, LDS {3} bytes, stack {4} bytes ({5}){6}",
                 Size.Teams, Size.Threads, omp::modeName(Kernel->Mode), LdsBytes, programStack(),
                 stackReason(),
                 Guard ? formatv(" and {0} for the guard", Need.GuardBytes).str() : "");
}

std::string Launch::kernelLine() const {
  return formatv("\n  kernel {0} on {1}: {2}", Kernel->Info.Name, Kernel->Device.describe(),
                 describe());
}

} // namespace headroom
