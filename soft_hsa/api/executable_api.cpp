// Code objects, executables and symbols, in both the present API and the one that LLVM's plugin
// still uses.
#include "soft_hsa/api/entry.h"

namespace headroom::soft_hsa::api {
using llvm::MemoryBuffer;

hsa_status_t hsa_code_object_reader_create_from_memory(const void *Bytes, size_t Size,
                                                       hsa_code_object_reader_t *Out) {
  REQUIRE_RUNTIME();
  if (!Bytes || Size == 0 || !Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Out->handle = Runtime->CodeObjects.add(MemoryBuffer::getMemBuffer(
      {static_cast<const char *>(Bytes), Size}, "", /*RequiresNullTerminator=*/false));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t Reader) {
  REQUIRE_RUNTIME();
  return Runtime->CodeObjects.take(Reader.handle) ? HSA_STATUS_SUCCESS
                                                  : HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER;
}

hsa_status_t hsa_code_object_deserialize(void *Bytes, size_t Size, const char * /*Options*/,
                                         hsa_code_object_t *Out) {
  REQUIRE_RUNTIME();
  if (!Bytes || Size == 0 || !Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Out->handle =
      Runtime->CodeObjects.add(MemoryBuffer::getMemBufferCopy({static_cast<char *>(Bytes), Size}));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_destroy(hsa_code_object_t Object) {
  REQUIRE_RUNTIME();
  return Runtime->CodeObjects.take(Object.handle) ? HSA_STATUS_SUCCESS
                                                  : HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
}

hsa_status_t hsa_executable_create(hsa_profile_t Profile, hsa_executable_state_t State,
                                   const char * /*Options*/, hsa_executable_t *Out) {
  REQUIRE_RUNTIME();
  if (!Out || Profile > HSA_PROFILE_FULL)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  auto Fresh = std::make_shared<Executable>();
  Fresh->Frozen = State == HSA_EXECUTABLE_STATE_FROZEN;
  Out->handle = Runtime->Executables.add(std::move(Fresh));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t Profile,
                                       hsa_default_float_rounding_mode_t /*Rounding*/,
                                       const char *Options, hsa_executable_t *Out) {
  return api::hsa_executable_create(Profile, HSA_EXECUTABLE_STATE_UNFROZEN, Options, Out);
}

hsa_status_t hsa_executable_destroy(hsa_executable_t Handle) {
  REQUIRE_RUNTIME();
  std::shared_ptr<Executable> Found = Runtime->Executables.take(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE;
  for (const LoadedSymbol &Each : Found->symbols())
    if (Each.Kernel)
      Runtime->Kernels.take(Each.address());
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t loadCodeObject(hsa_executable_t Handle, hsa_agent_t AgentHandle,
                                   uint64_t ObjectHandle, hsa_status_t IfNoObject) {
  REQUIRE_RUNTIME();
  std::shared_ptr<Executable> Found = Runtime->Executables.find(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE;
  const Agent *Gpu = Runtime->findAgent(AgentHandle.handle);
  if (!Gpu || !Gpu->isGpu())
    return HSA_STATUS_ERROR_INVALID_AGENT;
  std::shared_ptr<MemoryBuffer> Object = Runtime->CodeObjects.find(ObjectHandle);
  return Object ? Found->load(*Runtime, *Gpu, Object->getBuffer()) : IfNoObject;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t Handle, hsa_agent_t Gpu,
                                                   hsa_code_object_reader_t Reader,
                                                   const char * /*Options*/,
                                                   hsa_loaded_code_object_t *Loaded) {
  if (Loaded)
    Loaded->handle = Handle.handle;
  return loadCodeObject(Handle, Gpu, Reader.handle, HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER);
}

hsa_status_t hsa_executable_load_code_object(hsa_executable_t Handle, hsa_agent_t Gpu,
                                             hsa_code_object_t Object, const char * /*Options*/) {
  return loadCodeObject(Handle, Gpu, Object.handle, HSA_STATUS_ERROR_INVALID_CODE_OBJECT);
}

hsa_status_t hsa_executable_freeze(hsa_executable_t Handle, const char * /*Options*/) {
  REQUIRE_RUNTIME();
  std::shared_ptr<Executable> Found = Runtime->Executables.find(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE;
  if (std::exchange(Found->Frozen, true))
    return HSA_STATUS_ERROR_FROZEN_EXECUTABLE;
  for (const LoadedSymbol &Each : Found->symbols()) {
    // ROCr makes a queue of its own here, to copy the image.
    Runtime->stateOf(Each.Owner->Gpu).Scratch.reserve();
    if (Each.Kernel)
      Runtime->Kernels.add(Each.address(), {Found, &Each});
  }
  return HSA_STATUS_SUCCESS;
}

/// Loading has checked all that there is to check.
hsa_status_t hsa_executable_validate(hsa_executable_t Handle, uint32_t *Result) {
  REQUIRE_RUNTIME();
  if (!Runtime->Executables.find(Handle.handle))
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE;
  return Result ? answer<uint32_t>(Result, 0) : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t Handle, const char *Name,
                                               const hsa_agent_t *AgentHandle,
                                               hsa_executable_symbol_t *Out) {
  REQUIRE_RUNTIME();
  if (!Name || !Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::shared_ptr<Executable> Found = Runtime->Executables.find(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE;
  const Agent *Gpu = AgentHandle ? Runtime->findAgent(AgentHandle->handle) : nullptr;
  const LoadedSymbol *Named = Gpu ? Found->find(*Gpu, Name) : nullptr;
  return Named ? answer<uint64_t>(Out, addressOf(Named)) : HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
}

hsa_status_t hsa_executable_iterate_symbols(
    hsa_executable_t Handle,
    hsa_status_t (*Callback)(hsa_executable_t, hsa_executable_symbol_t, void *), void *Context) {
  REQUIRE_RUNTIME();
  std::shared_ptr<Executable> Found = Runtime->Executables.find(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE;
  if (!Callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  for (const LoadedSymbol &Each : Found->symbols())
    if (hsa_status_t Status = Callback(Handle, {addressOf(&Each)}, Context))
      return Status;
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t answerForKernel(const KernelInfo &Kernel, bool HidesDynamicStack,
                                    hsa_executable_symbol_info_t Attribute, void *Out) {
  switch (Attribute) {
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
    return answer<uint32_t>(Out, Kernel.Descriptor.kernarg_size);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_ALIGNMENT:
    return answer<uint32_t>(Out, 16);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
    return answer<uint32_t>(Out, Kernel.fixedLdsSize());
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
    return answer<uint32_t>(Out, Kernel.fixedStackSize());
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
    return answer<bool>(Out, Kernel.hasDynamicStack() && !HidesDynamicStack);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t Handle,
                                            hsa_executable_symbol_info_t Attribute, void *Out) {
  REQUIRE_RUNTIME();
  const auto *Found = reinterpret_cast<const LoadedSymbol *>(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE_SYMBOL;
  if (!Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;

  llvm::StringRef Name = Found->Definition->Name;
  switch (Attribute) {
  case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
    return answer<hsa_symbol_kind_t>(Out, Found->Kernel ? HSA_SYMBOL_KIND_KERNEL
                                                        : HSA_SYMBOL_KIND_VARIABLE);
  case HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH:
    return answer<uint32_t>(Out, Name.size());
  case HSA_EXECUTABLE_SYMBOL_INFO_NAME:
    return answerText(Out, Name, Name.size());
  case HSA_EXECUTABLE_SYMBOL_INFO_AGENT:
    return answer<hsa_agent_t>(Out, Found->Owner->Gpu.handle());
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
    return answer<uint64_t>(Out, Found->address());
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
    return answer<uint32_t>(Out, Found->Definition->Size);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST:
    return answer<bool>(Out,
                        Found->Owner->Memory.find(Found->Owner->Gpu, Found->address()).Rights ==
                            Region::Access::ReadOnly);
  default:
    return Found->Kernel
               ? answerForKernel(*Found->Kernel, Runtime->Wanted.Inject.OldRocr, Attribute, Out)
               : HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

} // namespace headroom::soft_hsa::api
