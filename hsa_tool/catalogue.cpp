#include "hsa_tool/catalogue.h"

#include "code_object/region_name.h"
#include "support/message.h"

#include "llvm/ADT/StringExtras.h"

#include <cerrno>

using namespace llvm;

namespace headroom::hsa_tool {

void Catalogue::addFile(uint64_t Handle, StringRef Bytes) {
  std::shared_ptr<const MemoryBuffer> Copy = MemoryBuffer::getMemBufferCopy(Bytes);
  std::scoped_lock Lock(Mutex);
  Files[Handle] = std::move(Copy);
}

void Catalogue::dropFile(uint64_t Handle) {
  std::scoped_lock Lock(Mutex);
  Files.erase(Handle);
}

void Catalogue::load(hsa_executable_t Into, hsa_agent_t Gpu, uint64_t FileHandle) {
  std::scoped_lock Lock(Mutex);
  if (auto File = Files.find(FileHandle); File != Files.end())
    Executables[Into.handle].Parts.push_back({Gpu, File->second});
}

void Catalogue::freeze(hsa_executable_t Handle) {
  std::scoped_lock Lock(Mutex);
  Unlisted.insert(Handle.handle);
}

void Catalogue::destroy(hsa_executable_t Handle) {
  // They are destroyed after the lock is released.
  decltype(Kernels) Dropped;
  std::scoped_lock Lock(Mutex);
  Unlisted.erase(Handle.handle);
  Executable &Victim = Executables[Handle.handle];
  for (uint64_t Object : Victim.Objects)
    Dropped.insert(Kernels.extract(Object));
  for (uint64_t Gpu : Victim.Gpus)
    --ImageCounts[Gpu];
  Executables.erase(Handle.handle);
}

void Catalogue::listKernels(hsa_executable_t Handle) {
  std::vector<hsa_executable_symbol_t> Symbols;
  auto Collect = [](hsa_executable_t, hsa_executable_symbol_t Each, void *Into) {
    static_cast<decltype(Symbols) *>(Into)->push_back(Each);
    return HSA_STATUS_SUCCESS;
  };
  Next.hsa_executable_iterate_symbols_fn(Handle, Collect, &Symbols);
  for (hsa_executable_symbol_t Each : Symbols)
    listKernel(Executables[Handle.handle], Each);
}

void Catalogue::listKernel(Executable &Home, hsa_executable_symbol_t Symbol) {
  auto Ask = [&](hsa_executable_symbol_info_t Attribute, void *Answer) {
    return Next.hsa_executable_symbol_get_info_fn(Symbol, Attribute, Answer) == HSA_STATUS_SUCCESS;
  };
  hsa_symbol_kind_t Kind{};
  uint64_t Object = 0;
  uint32_t Length = 0;
  hsa_agent_t Gpu{};
  if (!Ask(HSA_EXECUTABLE_SYMBOL_INFO_TYPE, &Kind) || Kind != HSA_SYMBOL_KIND_KERNEL ||
      !Ask(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &Object) ||
      !Ask(HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH, &Length) ||
      !Ask(HSA_EXECUTABLE_SYMBOL_INFO_AGENT, &Gpu))
    return;
  std::string Written(Length, '\0');
  Ask(HSA_EXECUTABLE_SYMBOL_INFO_NAME, Written.data());
  StringRef Name = Written;
  Name.consume_back(".kd");
  Kernels[Object] = {&Home, Name.str()};
  Home.Objects.push_back(Object);
  if (!isHipsOwnKernel(Name) && Home.Gpus.insert(Gpu.handle).second)
    ++ImageCounts[Gpu.handle];
}

std::shared_ptr<Kernel> Catalogue::examine(Tool &Shared, Device &Owner, const Entry &Listed,
                                           uint64_t Object) {
  std::string Reason = "its runtime has loaded it in a way that tools do not see";
  for (Part &Each : Listed.Home->Parts) {
    if (Each.Gpu.handle != Owner.Site.Gpu.Agent.handle)
      continue;
    if (!Each.Read) {
      Expected<Image> Code = Image::read(arrayRefFromStringRef(Each.File->getBuffer()));
      if (!Code) {
        Reason = toString(Code.takeError());
        continue;
      }
      Each.Read.reset(
          new ClientImage{Each.File, ExaminedImage(std::move(*Code)), program_invocation_name});
    }
    if (const KernelInfo *Info = Each.Read->Examined.Code.findKernel(Listed.Name))
      return std::make_shared<Kernel>(Shared, Owner, Each.Read, *Info, Object);
  }
  warnOnce("cannot read the kernel " + sourceName(Listed.Name) +
           ", so it keeps the stack that it asks for, with no guard\n  " + Reason);
  return nullptr;
}

Catalogue::Found Catalogue::find(Tool &Shared, Device &Owner, uint64_t Object) {
  std::scoped_lock Lock(Mutex);
  while (!Unlisted.empty())
    listKernels({Unlisted.extract(Unlisted.begin()).value()});
  // A packet that names no kernel is for the runtime to refuse.
  auto Listed = Kernels.find(Object);
  if (Listed == Kernels.end())
    return {};
  Entry &Known = Listed->second;
  if (!Known.Code)
    Known.Code = examine(Shared, Owner, Known, Object);
  return {*Known.Code, ImageCounts[Owner.Site.Gpu.Agent.handle] > 1};
}

std::vector<std::shared_ptr<Kernel>> Catalogue::kernels() {
  std::scoped_lock Lock(Mutex);
  std::vector<std::shared_ptr<Kernel>> Launched;
  for (const Entry &Each : make_second_range(Kernels))
    if (std::shared_ptr<Kernel> Code = Each.Code.value_or(nullptr))
      Launched.push_back(std::move(Code));
  return Launched;
}

} // namespace headroom::hsa_tool
