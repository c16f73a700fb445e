#include "plugin/api/host_repairs.h"

#include "plugin/image_choice.h"
#include "plugin/report.h"

#include "llvm/ADT/DenseSet.h"

#include <dlfcn.h>
#include <link.h>

using namespace llvm;

namespace headroom::plugin {

static omp::PluginApi Repaired;

static void keepLoaded(const void *Address) {
  Dl_info Info{};
  link_map *Object = nullptr;
  if (dladdr1(Address, &Info, reinterpret_cast<void **>(&Object), RTLD_DL_LINKMAP) &&
      *Object->l_name)
    dlopen(Object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static void registerRequirements(int64_t Requirements) {
  // By its soname, since a library that was opened later may have brought it in for itself alone.
  void *Host = dlopen("libomptarget.so.18.1", RTLD_LAZY | RTLD_NOLOAD);
  void *Register = dlsym(Host, "__tgt_register_requires");
  if (!Register)
    fail("cannot pass \"omp requires\" on: this plugin needs libomptarget 18.1");
  reinterpret_cast<void (*)(int64_t)>(Register)(Requirements);
}

/// libomptarget holds a lock of its own around these calls.
static int32_t offerOnce(const omp::DeviceImage *Offered) {
  static auto *Seen = new DenseSet<const omp::DeviceImage *>;
  if (!Seen->insert(Offered).second)
    return 0;
  keepLoaded(Offered->ImageBegin);
  if (!Repaired.is_valid_binary(Offered))
    return 0;
  for (const omp::OffloadEntry &Entry : entriesOf(*Offered))
    if (Entry.Flags & omp::OffloadEntry::RequiresFlag)
      registerRequirements(Entry.Data);
  return 1;
}

omp::PluginApi withHostRepairs(const omp::PluginApi &Inner) {
  Repaired = Inner;
  omp::PluginApi Api = Inner;
  Api.is_valid_binary = offerOnce;
  // 18.1 takes the record of "omp requires" for a kernel without a name.
  Api.get_function = [](omp::DeviceBinary Loaded, const char *Name, void **Handle) {
    return *Name ? Repaired.get_function(Loaded, Name, Handle) : omp::Success;
  };
  return Api;
}

} // namespace headroom::plugin
