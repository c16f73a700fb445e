#include "soft_hsa/api/tables.h"

#include "soft_hsa/api/entry.h"
#include "support/message.h"
#include "support/settings.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

#include <dlfcn.h>

namespace headroom::soft_hsa::api {
namespace {

struct Tables {
  CoreApiTable Core{.version = {HSA_CORE_API_TABLE_MAJOR_VERSION, sizeof(CoreApiTable), 0, 0}};
  AmdExtTable Amd{.version = {HSA_AMD_EXT_API_TABLE_MAJOR_VERSION, sizeof(AmdExtTable), 0, 0}};

  constexpr Tables() {
#define DEFINED(Table, Name) Table.Name##_fn = api::Name;
#define SAME_AS(Table, Name, Stronger) Table.Name##_fn = api::Stronger;
#include "soft_hsa/api/functions.def"
  }
};

constinit Tables Called;
std::vector<void *> Tools;

template <typename Table> void fillGaps(Table &Given) {
  using Slot = hsa_status_t (*)();
  auto *First = reinterpret_cast<Slot *>(&Given.version + 1);
  std::replace(
      First, reinterpret_cast<Slot *>(&Given + 1), Slot(),
      +[] { return lacks("a function that a tool has called through HSA's tables"); });
}

/// An export jumps through its slot, which passes on arguments of any kind. Never called.
[[gnu::used]] void defineExports() {
#define EXPORTED_AS(Table, Name, Slot)                                                             \
  asm(".pushsection .text.exports, \"ax\"\n"                                                       \
      ".globl " #Name "\n.type " #Name ", @function\n" #Name ": jmp *%c0(%%rip)\n.popsection"      \
      :                                                                                            \
      : "i"(&Called.Table.Slot##_fn));
#define DEFINED(Table, Name) EXPORTED_AS(Table, Name, Name)
#define SAME_AS(Table, Name, Stronger) EXPORTED_AS(Table, Name, Name)
#include "soft_hsa/api/functions.def"
}

} // namespace

// Each returns a status, and needs none of its arguments.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): HSA's own names.
#define LACKING(Name)                                                                              \
  hsa_status_t Name() asm(#Name);                                                                  \
  hsa_status_t Name() { return lacks(#Name); }
#include "soft_hsa/api/functions.def"
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

void loadTools() {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Names;
  llvm::cl::TokenizeGNUCommandLine(setting(ToolsVariable), Saver, Names);
  if (Names.empty())
    return;

  // Its size says that it ends after these two.
  static HsaApiTable Root{
      .version = {HSA_API_TABLE_MAJOR_VERSION, offsetof(HsaApiTable, finalizer_ext_), 0, 0},
      .core_ = &Called.Core,
      .amd_ext_ = &Called.Amd};
  fillGaps(Called.Core);
  fillGaps(Called.Amd);
  std::vector<const char *> Failed;
  for (const char *Name : Names) {
    using Start = bool (*)(HsaApiTable *, uint64_t, uint64_t, const char *const *);
    void *Tool = dlopen(Name, RTLD_LAZY);
    if (llvm::is_contained(Tools, Tool))
      continue;
    auto OnLoad = reinterpret_cast<Start>(Tool ? dlsym(Tool, "OnLoad") : nullptr);
    if (!OnLoad)
      warnOnce(llvm::Twine(ToolsVariable) + " names a tool that cannot be used: " + dlerror());
    if (OnLoad && OnLoad(&Root, Root.version.major_id, Failed.size(), Failed.data()))
      Tools.push_back(Tool);
    else
      Failed.push_back(Name);
  }
}

void unloadTools() {
  if (Tools.empty())
    return;
  for (void *Tool : llvm::reverse(Tools))
    if (auto OnUnload = reinterpret_cast<void (*)()>(dlsym(Tool, "OnUnload")))
      OnUnload();
  Tools.clear();
  Called = Tables();
}

} // namespace headroom::soft_hsa::api
