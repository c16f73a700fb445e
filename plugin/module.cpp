#include "plugin/module.h"

#include "plugin/device.h"
#include "plugin/transfer.h"

using namespace llvm;

namespace headroom::plugin {

Error corruptImage(StringRef Path, const Twine &Problem) {
  return createStringError("cannot use a device image in " + Path + ": " + Problem +
                           "\n  the file is corrupt or from another compiler: rebuild it with "
                           "clang 19, or copy it again");
}

Error Module::corrupt(const Twine &Problem) const { return corruptImage(Path, Problem); }

Module::Module(Device &Home, std::string File, Image Read)
    : Owner(Home), Path(std::move(File)), Code(std::move(Read)), Sources(Code) {}

Expected<std::unique_ptr<Module>> Module::load(Device &Owner, std::string Path,
                                               ArrayRef<uint8_t> Bytes,
                                               ArrayRef<omp::OffloadEntry> Entries) {
  Expected<Image> Read = Image::read(Bytes);
  if (!Read)
    return corruptImage(Path, toString(Read.takeError()));
  std::unique_ptr<Module> Loaded(new Module(Owner, std::move(Path), std::move(*Read)));
  if (Error Failure = Loaded->createExecutable())
    return Failure;
  if (Error Failure = Loaded->writeEnvironment(Entries))
    return Failure;
  if (Error Failure = Loaded->createHeap())
    return Failure;
  if (Error Failure = Loaded->connectOutput())
    return Failure;
  if (Error Failure = Loaded->runIfPresent(omp::ConstructorKernelName))
    return Failure;
  return Loaded;
}

Error Module::createExecutable() {
  const hsa::Api &Hsa = Owner.platform().Hsa;
  // The reader is kept, as HSA wants it to outlive the executable.
  hsa_code_object_reader_t Reader{};
  hsa_status_t Status = Hsa.hsa_code_object_reader_create_from_memory(Code.bytes().data(),
                                                                      Code.bytes().size(), &Reader);
  if (!Status)
    Status = Hsa.hsa_executable_create_alt(
        HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr, &Executable);
  if (!Status)
    Status = Hsa.hsa_executable_load_agent_code_object(Executable, Owner.gpu().Agent, Reader,
                                                       nullptr, nullptr);
  if (!Status)
    Status = Hsa.hsa_executable_freeze(Executable, nullptr);
  return Hsa.check(Status, "load the " + Twine(Code.target().str()) + " device image of " + Path +
                               " (code object v" + Twine(Code.version()) + ", " +
                               Twine(Code.memorySize()) + " bytes) on " + Owner.describe());
}

Error Module::writeEnvironment(ArrayRef<omp::OffloadEntry> Entries) {
  if (!Code.findSymbol(omp::DeviceEnvironmentName))
    return Error::success();
  Expected<void *> Target =
      findVariable(omp::DeviceEnvironmentName, sizeof(omp::DeviceEnvironment));
  if (!Target)
    return Target.takeError();
  Expected<std::vector<omp::IndirectCall>> Calls = readIndirectCalls(Entries);
  if (!Calls)
    return Calls.takeError();

  const Platform &Shared = Owner.platform();
  const hsa::Gpu &Gpu = Owner.gpu();
  omp::DeviceEnvironment Environment{
      .DebugKind = Shared.Chosen.DeviceDebugBits,
      .DeviceCount = static_cast<uint32_t>(Shared.Agents.Gpus.size()),
      .DeviceNumber = static_cast<uint32_t>(Owner.number()),
      .DynamicLdsBytes = static_cast<uint32_t>(Shared.Chosen.DynamicLdsBytes),
      .ClockHertz = Gpu.ClockHertz,
      .IndirectCallCount = Calls->size(),
      .HardwareParallelism = Gpu.ComputeUnits * Gpu.WavesPerComputeUnit};
  uint64_t TableBytes = Calls->size() * sizeof(omp::IndirectCall);
  if (TableBytes)
    if (Error Failure =
            Owner.allocate(TableBytes, "indirect calls").moveInto(Environment.IndirectCalls))
      return Failure;
  Owner.runNow([&](Stream &On) {
    upload(On, Environment.IndirectCalls, Calls->data(), TableBytes);
    upload(On, *Target, &Environment, sizeof Environment);
  });
  return Error::success();
}

Expected<std::vector<omp::IndirectCall>>
Module::readIndirectCalls(ArrayRef<omp::OffloadEntry> Entries) {
  std::vector<omp::IndirectCall> Calls;
  std::vector<void *> Variables;
  for (const omp::OffloadEntry &Entry : Entries) {
    if (!(Entry.Flags & omp::OffloadEntry::IndirectFlag))
      continue;
    Calls.push_back({.HostAddress = reinterpret_cast<uint64_t>(Entry.Address)});
    if (Error Failure =
            findVariable(Entry.Name, sizeof(uint64_t)).moveInto(Variables.emplace_back()))
      return Failure;
  }
  Owner.runNow([&](Stream &On) {
    for (auto [Call, Variable] : zip_equal(Calls, Variables))
      download(On, &Call.DeviceAddress, Variable, sizeof Call.DeviceAddress);
  });
  std::ranges::sort(Calls, {}, &omp::IndirectCall::HostAddress);
  return Calls;
}

Error Module::createHeap() {
  if (!Heap::isNeededBy(Code))
    return Error::success();
  Expected<void *> Pool = findVariable(omp::MemoryPoolName, sizeof(omp::MemoryPool));
  if (!Pool)
    return Pool.takeError();
  return Heap::create(Owner, *Pool).moveInto(Allocations);
}

Error Module::connectOutput() {
  if (!Code.findSymbol(OutputWriterSymbol))
    return Error::success();
  Expected<void *> Target = findVariable(OutputBufferSymbol, sizeof(void *));
  if (!Target)
    return Target.takeError();
  void *Buffer = Owner.platform().outputBuffer();
  Owner.runNow([&](Stream &On) { upload(On, *Target, &Buffer, sizeof Buffer); });
  return Error::success();
}

Error Module::runIfPresent(StringRef KernelName) {
  if (!Code.findKernel(KernelName))
    return Error::success();
  Expected<const Kernel &> Found = findKernel(KernelName);
  if (!Found)
    return Found.takeError();
  Owner.runNow([&](Stream &On) { Found->launch(On, {.Teams = 1, .Threads = 1}, 0, {}); });
  return Error::success();
}

Expected<const Kernel &> Module::findKernel(StringRef Name) {
  const KernelInfo *Info = Code.findKernel(Name);
  if (!Info)
    return corrupt("it lacks the kernel " + Name);
  std::unique_ptr<Kernel> &Known = Kernels[Name];
  if (!Known)
    if (Error Failure = Kernel::create(*this, *Info).moveInto(Known))
      return Failure;
  return *Known;
}

Expected<void *> Module::findVariable(StringRef Name, uint64_t Size) const {
  const Symbol *Described = Code.findSymbol(Name);
  if (!Described)
    return corrupt("it lacks the variable " + Name);
  if (Described->Size != Size)
    return createStringError("the variable " + Name + " of " + Path + " has " + Twine(Size) +
                             " bytes on the host, but " + Twine(Described->Size) +
                             " in the device image\n  give it a type of the same size on both");
  Expected<hsa_executable_symbol_t> Found = findSymbol(Name);
  if (!Found)
    return Found.takeError();
  const hsa::Api &Hsa = Owner.platform().Hsa;
  void *Address = nullptr;
  if (Hsa.hsa_executable_symbol_get_info(*Found, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS,
                                         &Address))
    return corrupt(Name + " is not a variable");
  return Address;
}

Expected<hsa_executable_symbol_t> Module::findSymbol(const Twine &Name) const {
  const hsa::Api &Hsa = Owner.platform().Hsa;
  hsa_executable_symbol_t Found{};
  if (Hsa.hsa_executable_get_symbol_by_name(Executable, Name.str().c_str(), &Owner.gpu().Agent,
                                            &Found))
    return corrupt("it does not export " + Name);
  return Found;
}

} // namespace headroom::plugin
