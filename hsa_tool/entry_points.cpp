// What the HSA runtime calls as it loads and unloads the tool.
#include "hsa_tool/attachment.h"
#include "support/loaded_object.h"
#include "support/message.h"

#include <dlfcn.h>

using namespace llvm;

namespace headroom::hsa_tool {
namespace {

hsa::Api apiOf(const CoreApiTable &Core, const AmdExtTable &Amd) {
  hsa::Api Hsa;
#define HSA_FUNCTION(Name)                                                                         \
  Hsa.Name = [](const auto &First, const auto &Second) {                                           \
    if constexpr (requires { First.Name##_fn; })                                                   \
      return First.Name##_fn;                                                                      \
    else                                                                                           \
      return Second.Name##_fn;                                                                     \
  }(Core, Amd);
#include "dynamic_hsa/functions.def"
  return Hsa;
}

/// A table grows at its end, and its version holds its size.
template <typename Table> Table copyOf(const Table &Given) {
  Table Copy{};
  std::memcpy(&Copy, &Given, std::min<size_t>(sizeof Copy, Given.version.minor_id));
  return Copy;
}

/// Null unless Table is the software GPU's.
diagnostics::TableGetter findDiagnostics(const void *Table) {
  std::optional<ObjectInMemory> Runtime = objectHolding(Table);
  void *Library = Runtime ? dlopen(Runtime->Path.c_str(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  return reinterpret_cast<diagnostics::TableGetter>(
      Library ? dlsym(Library, diagnostics::TableGetterName) : nullptr);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): ROCr's names.

/// It must not ask for agents: the software GPU chooses them then, and a program's images may come
/// later.
extern "C" [[gnu::visibility("default")]] bool OnLoad(HsaApiTable *Root, uint64_t /*Version*/,
                                                      uint64_t /*FailedCount*/,
                                                      const char *const * /*FailedNames*/) {
  CoreApiTable &Core = *Root->core_;
  if (Attached || Core.version.major_id != HSA_CORE_API_TABLE_MAJOR_VERSION ||
      Root->amd_ext_->version.major_id != HSA_AMD_EXT_API_TABLE_MAJOR_VERSION) {
    warnOnce(
        Twine("other runtimes' kernels get no stack rule and no guard, as ") +
        (Attached ? "the process has two HSA runtimes" : "this ROCr is neither ROCm 6's nor 7's"));
    return false;
  }
  Attached.reset(new Attachment{copyOf(Core), copyOf(*Root->amd_ext_)});
  Attached->Hsa = apiOf(Attached->Core, Attached->Amd);
  if (diagnostics::TableGetter Getter = findDiagnostics(Root)) {
    Attached->IsSoftware = true;
    Attached->Hsa.Diagnostics = Getter(diagnostics::Version);
  }
  hookQueues(Core);
  hookCode(Core);
  return true;
}

/// The runtime sets its tables back itself.
extern "C" [[gnu::visibility("default")]] void OnUnload() {
  finish();
  Attached.reset();
}

// NOLINTEND(readability-identifier-naming)

} // namespace headroom::hsa_tool
