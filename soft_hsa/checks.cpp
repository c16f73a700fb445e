#include "soft_hsa/checks.h"

#include "code_object/place_text.h"
#include "code_object/region_name.h"
#include "include/check_notes.h"
#include "support/address_ranges.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom::soft_hsa {

void Checks::addImage(const std::shared_ptr<const LoadedImage> &Loaded) {
  const Image &Code = Loaded->Code;
  Known.addImage(Loaded->Base, Code.memorySize());
  for (const Relocation &Each : Code.relocations())
    Known.noteCopy(Loaded->Base + Each.Address, /*From=*/0, sizeof(void *));
  for (const Symbol &Each : Code.symbols())
    if (Each.Defined && Each.Type == Symbol::Kind::Variable && Each.Size != 0)
      Known.addVariable({Loaded->Base + Each.Address, Loaded->Base + Each.Address + Each.Size,
                         formatv("{0} ({1} bytes)", demangle(Each.Name), Each.Size).str()});

  if (const Symbol *Notes = Code.findSymbol(CheckNotesName)) {
    uint64_t Address = Loaded->Base + Notes->Address + offsetof(CheckNotes, AreWanted);
    Region Home = Loaded->Memory.find(Loaded->Gpu, Address);
    if (Home.Rights == Region::Access::ReadWrite)
      Home.Host[Address - Home.Begin] = std::byte{1};
  }
  std::scoped_lock Lock(Mutex);
  Images[Loaded->Base] = Loaded;
}

std::vector<StackFrame> Checks::readFrames(const std::vector<uint64_t> &Stack) {
  std::unique_lock Lock(Mutex);
  auto Found = Stack.empty() ? Images.end() : lastBeginningBy(Images, Stack.front());
  std::shared_ptr<const LoadedImage> Home = Found == Images.end() ? nullptr : Found->second.lock();
  Lock.unlock();
  return Home ? readStack(Home->Sources, Home->imageAddressesOf(Stack)) : std::vector<StackFrame>();
}

Finding Checks::translate(const emulator::check::Report &Raw) {
  Finding Found{.Kind = Raw.Kind, .Variable = Raw.Variable};
  for (const emulator::check::Report::Remark &Each : Raw.Remarks)
    Found.Remarks.push_back({Each.Text, readFrames(Each.Stack)});
  return Found;
}

std::unique_ptr<emulator::Watcher> Checks::watch(const LoadedSymbol &Kernel,
                                                 const emulator::Launch &Parameters) {
  const LoadedImage &Home = *Kernel.Owner;
  const KernelInfo &Info = *Kernel.Kernel;
  const Symbol *Notes = Home.Code.findSymbol(CheckNotesName);
  auto Tell = [this, &Home, &Info](const emulator::check::Report &Raw) {
    Finding Found = translate(Raw);
    std::optional<RegionName> Region = parseRegionName(Info.Name);
    Found.Kernel = describeKernel(Home.Sources, Info);
    Found.Function = Region ? Region->Function : demangle(Info.Name);
    reportFinding(Found);
  };
  // The races in HIP's own kernels are not the program's to mend. Values still pass through them.
  CheckSet Wanted = Watch::get().Checks;
  if (isHipsOwnKernel(Info.Name))
    Wanted.Bits &= ~CheckSet::of(Check::Races).Bits;
  return emulator::check::makeChecker(
      Known, Parameters,
      {Wanted, Notes ? Home.Base + Notes->Address : 0, Info.Descriptor.kernarg_size, Tell});
}

void Checks::checkResult(uint64_t Address, uint64_t Bytes, const CheckHooks::Construct &Copying) {
  std::optional<emulator::check::Report> Raw = Known.checkResult(Address, Bytes);
  if (!Raw)
    return;
  Finding Found = translate(*Raw);
  Found.Remarks.front() = {
      formatv("it comes back to the host as the value of {0}", Copying.Variable)};
  if (*Copying.File != '\0')
    Found.Remarks.front().Stack = {{{Copying.Function, Copying.File, Copying.Line}}};
  reportFinding(Found);
}

} // namespace headroom::soft_hsa
