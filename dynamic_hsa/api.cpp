#include "dynamic_hsa/api.h"

#include <dlfcn.h>

using namespace llvm;

namespace headroom::hsa {

Expected<Api> Api::load(const std::string &Library) {
  void *Handle = dlopen(Library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!Handle)
    return createStringError(Twine(dlerror()));

  Api Hsa;
#define HSA_FUNCTION(Name)                                                                         \
  Hsa.Name = reinterpret_cast<decltype(Hsa.Name)>(dlsym(Handle, #Name));                           \
  if (!Hsa.Name)                                                                                   \
    return createStringError(Library + " lacks " #Name);
#include "dynamic_hsa/functions.def"

  if (void *Getter = dlsym(Handle, diagnostics::TableGetterName))
    Hsa.Diagnostics = reinterpret_cast<diagnostics::TableGetter>(Getter)(diagnostics::Version);
  return Hsa;
}

std::string Api::describe(hsa_status_t Status) const {
  const char *Text = nullptr;
  if (hsa_status_string(Status, &Text) == HSA_STATUS_SUCCESS)
    return Text;
  return ("HSA status 0x" + Twine::utohexstr(Status)).str();
}

} // namespace headroom::hsa
