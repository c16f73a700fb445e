#include "plugin/api/foreign_api.h"

#include "code_object/image.h"
#include "include/hsa_tables.h"
#include "include/output_buffer.h"
#include "plugin/api/environment.h"
#include "plugin/api/failure.h"
#include "plugin/image/image_choice.h"
#include "support/message.h"

#include <dlfcn.h>
#include <mutex>

using namespace llvm;

namespace headroom::plugin {

static omp::PluginApi Foreign;
static const hsa::Runtime *ForeignRuntime = nullptr;

static Error badPlugin(const std::string &Path, const Twine &Problem) {
  return createStringError("LIBOMPTARGET_PLUGIN: cannot use " + Path + ": " + Problem +
                           "\n  give amdgpu (Headroom's plugin), upstream (LLVM 18's), or the path "
                           "of a plugin for libomptarget 18");
}

static bool printsOnDevice(const omp::DeviceImage &Offered) {
  std::optional<Image> Code = expectedToStdOptional(Image::read(bytesOf(Offered)));
  return Code && Code->findSymbol(OutputWriterSymbol);
}

/// Says which GPU an AMD image runs on, and why if on none, as our own plugin does.
static int32_t offerToForeign(const omp::DeviceImage *Offered) {
  // It has no way to unload an image, and reads it again at exit.
  keepLoaded(bytesOf(*Offered));
  int32_t IsValid = Foreign.is_valid_binary(Offered);
  if (!Image::hasAmdgpuHeader(bytesOf(*Offered)))
    return IsValid;
  hsa::Agents Found = orFail(hsa::queryAgents(ForeignRuntime->Hsa));
  static std::once_flag Noticed;
  if (std::string Notice = ForeignRuntime->notice(Found); !Notice.empty())
    std::call_once(Noticed, tellUser, Notice);
  if (!IsValid && !Found.Gpus.empty())
    orFail(warnIfNothingFits(bytesOf(*Offered), Found.Gpus));
  if (IsValid && printsOnDevice(*Offered))
    warnOnce("printf and assert in kernels print only with LIBOMPTARGET_PLUGIN=amdgpu");
  return IsValid;
}

/// libomptarget would call the plain copies of a plugin without streams, had it opened it itself.
static void addSynchronousCopies(omp::PluginApi &Api) {
  if (Api.synchronize)
    return;
  Api.data_submit_async = [](int32_t Id, void *To, void *From, int64_t Size, omp::AsyncInfo *) {
    return Foreign.data_submit(Id, To, From, Size);
  };
  Api.data_retrieve_async = [](int32_t Id, void *To, void *From, int64_t Size, omp::AsyncInfo *) {
    return Foreign.data_retrieve(Id, To, From, Size);
  };
  Api.is_data_exchangable = nullptr;
}

Expected<omp::PluginApi> openForeignApi(const std::string &Path, const std::string &LibraryDir,
                                        const Settings &Chosen, const hsa::Runtime &Runtime) {
  respellSizesForForeignPlugin(Chosen);
  // They open ROCr by its plain name, which the loader may not find, or may find another under.
  if (!Runtime.IsSoftware)
    dlopen((LibraryDir + "/upstream/rocr_alias/libhsa-runtime64.so").c_str(), RTLD_LAZY);
  // LLVM's plugins open libomptarget by this name. Beside an LLVM of their own they would start a
  // second one, which loads them again and hangs. So the name is first tied to the one in use.
  dlopen("libomptarget.so", RTLD_LAZY | RTLD_NOLOAD);
  void *Library = dlopen(Path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!Library)
    return badPlugin(Path, dlerror());

#define PLUGIN_FUNCTION(Result, Name, Parameters, Arguments)                                       \
  Foreign.Name = reinterpret_cast<decltype(Foreign.Name)>(dlsym(Library, "__tgt_rtl_" #Name));
#define REQUIRED_FUNCTION(Result, Name, Parameters, Arguments)                                     \
  PLUGIN_FUNCTION(Result, Name, Parameters, Arguments)                                             \
  if (!Foreign.Name)                                                                               \
    return badPlugin(Path, "it lacks __tgt_rtl_" #Name);
#include "include/plugin_functions.def"

  if (Foreign.init_plugin() != omp::Success)
    return badPlugin(Path, "it failed to start");
  if (Foreign.number_of_devices() == 0)
    warnOnce(Path + " finds no device; the HSA runtime is " + Runtime.Library);
  if (!setting(ToolsVariable).contains(OwnToolName) &&
      (!Chosen.TracePath.empty() || Chosen.Summarizes ||
       any_of(Chosen.Stacks, [](auto &Each) { return !Each.Pattern.empty(); })))
    warnOnce("HEADROOM_SUMMARY, HEADROOM_TRACE and HEADROOM_KERNEL_STACK work only with "
             "LIBOMPTARGET_PLUGIN=amdgpu, or under `headroom run`");

  ForeignRuntime = &Runtime;
  omp::PluginApi Api = Foreign;
  Api.is_valid_binary = offerToForeign;
  addSynchronousCopies(Api);
  if (!Api.query_async)
    Api.query_async = Api.synchronize;
  return Api;
}

} // namespace headroom::plugin
