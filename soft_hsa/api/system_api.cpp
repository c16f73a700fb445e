// Starting, stopping, statuses, system events and the diagnostics extension.
#include "soft_hsa/api/entry.h"
#include "soft_hsa/api/tables.h"
#include "soft_hsa/signal.h"
#include "support/message.h"

namespace headroom::soft_hsa::api {

hsa_status_t hsa_init() { return System::acquire(loadTools); }

hsa_status_t hsa_shut_down() { return System::release(unloadTools); }

hsa_status_t lacks(const llvm::Twine &What, hsa_status_t Status) {
  warnOnce("the software GPU lacks " + What + ", and has returned an error for it");
  return Status;
}

/// The system has no extension.
hsa_status_t hsa_system_extension_supported(uint16_t /*Extension*/, uint16_t /*Major*/,
                                            uint16_t /*Minor*/, bool *Out) {
  REQUIRE_RUNTIME();
  return Out ? answer<bool>(Out, false) : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

/// Clients ask for these in passing, and do without.
hsa_status_t hsa_system_get_major_extension_table(uint16_t /*Extension*/, uint16_t /*Major*/,
                                                  size_t /*Size*/, void * /*Table*/) {
  REQUIRE_RUNTIME();
  return HSA_STATUS_ERROR;
}

hsa_status_t hsa_status_string(hsa_status_t Status, const char **Text) {
  if (!Text)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
#define STATUS(Name, Meaning)                                                                      \
  case HSA_STATUS_##Name:                                                                          \
    return answer<const char *>(Text, "HSA_STATUS_" #Name ": " Meaning)

  switch (static_cast<int>(Status)) {
    STATUS(SUCCESS, "no error");
    STATUS(INFO_BREAK, "a callback ended the iteration");
    STATUS(ERROR, "the call failed");
    STATUS(ERROR_EXCEPTION, "a kernel trapped");
    STATUS(ERROR_FROZEN_EXECUTABLE, "the executable is already frozen");
    STATUS(ERROR_ILLEGAL_INSTRUCTION, "a kernel reached an instruction that cannot run");
    STATUS(ERROR_INCOMPATIBLE_ARGUMENTS, "the arguments do not fit together");
    STATUS(ERROR_INVALID_AGENT, "no such agent, or one of the wrong kind");
    STATUS(ERROR_INVALID_ALLOCATION, "no such allocation, or one too large");
    STATUS(ERROR_INVALID_ARGUMENT, "an argument is out of range");
    STATUS(ERROR_INVALID_CODE_OBJECT, "not a sound code object or kernel");
    STATUS(ERROR_INVALID_CODE_OBJECT_READER, "no such code object reader");
    STATUS(ERROR_INVALID_EXECUTABLE, "no such executable");
    STATUS(ERROR_INVALID_EXECUTABLE_SYMBOL, "no such symbol");
    STATUS(ERROR_INVALID_ISA, "no such ISA");
    STATUS(ERROR_INVALID_MEMORY_POOL, "no such memory pool");
    STATUS(ERROR_INVALID_PACKET_FORMAT, "a packet is malformed");
    STATUS(ERROR_INVALID_QUEUE, "no such queue");
    STATUS(ERROR_INVALID_QUEUE_CREATION, "the agent takes no such queue");
    STATUS(ERROR_INVALID_SIGNAL, "no such signal, or one of the wrong kind");
    STATUS(ERROR_INVALID_SYMBOL_NAME, "no symbol has that name");
    STATUS(ERROR_MEMORY_APERTURE_VIOLATION, "a kernel went outside its stack or its LDS");
    STATUS(ERROR_NOT_INITIALIZED, "hsa_init has not been called");
    STATUS(ERROR_OUT_OF_RESOURCES, "memory or another resource has run out");
    STATUS(ERROR_VARIABLE_ALREADY_DEFINED, "a symbol is defined twice");
    STATUS(ERROR_VARIABLE_UNDEFINED, "the code object uses a symbol that nothing defines");
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
#undef STATUS
}

hsa_status_t hsa_system_get_info(hsa_system_info_t Attribute, void *Out) {
  REQUIRE_RUNTIME();
  if (!Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  auto HasXnack = [](const Agent &Each) { return !Each.isGpu() || Each.hasXnack(); };
  switch (Attribute) {
  case HSA_SYSTEM_INFO_VERSION_MAJOR:
  case HSA_SYSTEM_INFO_VERSION_MINOR:
    return answer<uint16_t>(Out, 1);
  case HSA_SYSTEM_INFO_TIMESTAMP:
    return answer<uint64_t>(Out, timestamp());
  case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY:
    return answer<uint64_t>(Out, TimestampHertz);
  case HSA_SYSTEM_INFO_SIGNAL_MAX_WAIT:
    return answer<uint64_t>(Out, UINT64_MAX);
  case HSA_SYSTEM_INFO_ENDIANNESS:
    return answer<hsa_endianness_t>(Out, HSA_ENDIANNESS_LITTLE);
  case HSA_SYSTEM_INFO_MACHINE_MODEL:
    return answer<hsa_machine_model_t>(Out, HSA_MACHINE_MODEL_LARGE);
  case HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT:
  case HSA_AMD_SYSTEM_INFO_XNACK_ENABLED:
    return answer<bool>(Out, llvm::all_of(Runtime->agents(), HasXnack));
  case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
  case HSA_AMD_SYSTEM_INFO_DMABUF_SUPPORTED:
  case HSA_AMD_SYSTEM_INFO_VIRTUAL_MEM_API_SUPPORTED:
  case HSA_AMD_SYSTEM_INFO_MWAITX_ENABLED:
    return answer<bool>(Out, false);
  case HSA_SYSTEM_INFO_EXTENSIONS:
    return answer<std::array<uint8_t, 128>>(Out, {});
  default:
    return lacksAttribute("the system", Attribute, HSA_AMD_SYSTEM_INFO_XNACK_ENABLED);
  }
}

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t Callback,
                                                   void *Context) {
  REQUIRE_RUNTIME();
  if (!Callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Runtime->Reports.addEventHandler(Callback, Context);
  return HSA_STATUS_SUCCESS;
}

static const CheckHooks *checkHooks() {
  static constexpr CheckHooks Hooks{
      [](const void *Begin, uint64_t Size, const void *Original, const char *Name) {
        System::current()->Memory.ledger()->addVariable(
            {addressOf(Begin), addressOf(Begin) + Size, Name, addressOf(Original)});
      },
      [](const void *Begin, uint64_t Size) {
        System::current()->Memory.ledger()->markAsCopied(addressOf(Begin), Size);
      },
      [](const void *Begin, uint64_t Size, const CheckHooks::Construct &Copying) {
        System::current()->Checking->checkResult(addressOf(Begin), Size, Copying);
      }};
  return System::current()->Checking ? &Hooks : nullptr;
}

extern "C" const diagnostics::Table *headroom_diagnostics(uint32_t Version) {
  static constexpr diagnostics::Table Functions{
      [](diagnostics::KernelObserver Observer, void *Context) {
        System::current()->Reports.setObserver(nullptr, Observer, Context);
      },
      [](void *Begin, size_t Size) {
        System::current()->Memory.declareBlock(addressOf(Begin), Size);
      },
      [](void *Begin) { System::current()->Memory.retireBlock(addressOf(Begin)); },
      [] { return !System::current()->Wanted.Inject.UncheckedStacks; },
      [](void *Whole, void *Begin, size_t Size) {
        System::current()->Memory.declareBlock(addressOf(Begin), Size, addressOf(Whole));
      },
      checkHooks,
      [](const hsa_queue_t *Ring, diagnostics::KernelObserver Observer, void *Context) {
        System::current()->Reports.setObserver(Ring, Observer, Context);
      }};
  // This comes before hsa_init, which is the one to report a bad setting.
  SettingReader Reader;
  bool IsHidden = Injection::read(Reader).NoDiagnostics;
  consumeError(Reader.finish());
  return Version >= 1 && Version <= diagnostics::Version && !IsHidden ? &Functions : nullptr;
}

} // namespace headroom::soft_hsa::api
