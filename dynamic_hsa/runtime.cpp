#include "dynamic_hsa/runtime.h"

#include "support/fork.h"
#include "support/host_limits.h"
#include "support/settings.h"
#include "support/threads.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>

using namespace llvm;

namespace headroom::hsa {
namespace {

constexpr char DriverNode[] = "/dev/kfd";
constexpr char MaskVariable[] = "ROCR_VISIBLE_DEVICES";

constexpr char RocrName[] = "libhsa-runtime64.so.1";

/// Empty if there is none under Prefix.
std::string rocrUnder(const Twine &Prefix) {
  std::string Path = (Prefix + "/lib/" + RocrName).str();
  return !Prefix.str().empty() && sys::fs::exists(Path) ? Path : "";
}

/// Empty if there is none.
std::string findRocr(StringRef LibraryDir) {
  for (StringRef Prefix : {setting("ROCM_PATH"), StringRef("/opt/rocm")})
    if (std::string Path = rocrUnder(Prefix); !Path.empty())
      return Path;
  // Under `headroom run`, the software GPU answers to that name too.
  void *Found = dlopen(RocrName, RTLD_NOW | RTLD_LOCAL);
  if (Found ? !dlsym(Found, diagnostics::TableGetterName)
            : !StringRef(dlerror()).starts_with(std::string(RocrName) + ": cannot open"))
    return RocrName;
  // Loading this one only to find no driver would slow the start of every program.
  return sys::fs::exists(DriverNode) ? rocrUnder(LibraryDir + "/rocm") : "";
}

/// ROCr gives one status for every failure to start, so the cause is read off the driver's node.
std::string whyRocrFailed(const Api &Hsa, hsa_status_t Status) {
  if (std::string Reason = whyNoDriver(); !Reason.empty())
    return Reason;
  return ("ROCm did not start: " + Hsa.describe(Status) + explainAnyHostLimit()).str();
}

std::string whyRocrDidNotLoad(StringRef Library, const std::string &Cause) {
  std::string Text = "ROCm cannot be loaded: " + Cause;
  std::string Beside = (sys::path::parent_path(Library) + "/libstdc++.so.6").str();
  if (StringRef(Cause).contains("libstdc++.so.6: version") && sys::fs::exists(Beside))
    return Text +
           "; it needs a newer libstdc++ than the program's, so run with LD_PRELOAD=" + Beside;
  return (Text + explainAnyHostLimit()).str();
}

/// ROCr's threads would otherwise inherit the program's signals. One of them starts with the first
/// handler, so this gives it one that never runs.
hsa_status_t startWithoutSignals(const Api &Hsa) {
  BlockedSignals Inherited;
  hsa_status_t Status = Hsa.hsa_init();
  hsa_signal_t Never{};
  if (Status || Hsa.hsa_signal_create(0, 0, nullptr, &Never))
    return Status;
  Hsa.hsa_amd_signal_async_handler(
      Never, HSA_SIGNAL_CONDITION_NE, 0, [](hsa_signal_value_t, void *) { return false; }, nullptr);
  Hsa.hsa_signal_destroy(Never);
  return Status;
}

Expected<Runtime> openHardware(StringRef LibraryDir) {
  std::string Library = findRocr(LibraryDir);
  if (Library.empty())
    return createStringError(Twine(whyNoDriver().empty() ? "no ROCm" : whyNoDriver()));
  Expected<Api> Hsa = Api::load(Library);
  if (!Hsa)
    return createStringError(Twine(whyRocrDidNotLoad(Library, toString(Hsa.takeError()))));
  if (hsa_status_t Status = startWithoutSignals(*Hsa))
    return createStringError(Twine(whyRocrFailed(*Hsa, Status)));
  return Runtime{.Hsa = *Hsa, .Library = Library};
}

/// A GPU that is masked is still there, and is no reason to take the software one.
Expected<bool> hasGpu(const Runtime &Hardware) {
  Expected<Agents> Found = queryAgents(Hardware.Hsa);
  if (!Found)
    return Found.takeError();
  return !Found->Gpus.empty() || std::getenv(MaskVariable);
}

/// The software runtime reads HEADROOM_GPU itself, as it must for other clients.
Expected<Runtime> openSoftware(StringRef LibraryDir, bool FollowsProgram, std::string Reason) {
  std::string Library = (LibraryDir + "/soft_hsa/libhsa-runtime64.so").str();
  Expected<Api> Hsa = Api::load(Library);
  if (!Hsa) {
    LimitText Limit = explainAnyHostLimit();
    return createStringError("cannot load the software GPU: " + toString(Hsa.takeError()) +
                             (Limit.empty() ? "; reinstall Headroom" : Limit.str()));
  }
  if (Hsa->hsa_init() != HSA_STATUS_SUCCESS)
    return createStringError("the software GPU did not start");
  return Runtime{*Hsa, Library, /*IsSoftware=*/true, FollowsProgram, std::move(Reason)};
}

} // namespace

std::string whyNoDriver() {
  if (!sys::fs::exists(DriverNode))
    return (Twine("no driver: ") + DriverNode + " does not exist").str();
  if (access(DriverNode, R_OK | W_OK) != 0)
    return (Twine("no permission on ") + DriverNode + ": join the group that owns it").str();
  return "";
}

bool choosesGpu() {
  StringRef Wanted = setting("HEADROOM_GPU");
  return Wanted.empty() || Wanted.equals_insensitive("auto");
}

std::string softwareNotice(StringRef Reason, const Gpu &Chosen) {
  return ("no usable AMD GPU (" + Reason + "); using a software " + Chosen.Processor).str();
}

Expected<Runtime> Runtime::open(StringRef LibraryDir) {
  watchForFork();
  StringRef Wanted = setting("HEADROOM_GPU");
  bool IsAuto = choosesGpu();
  if (!IsAuto && !Wanted.equals_insensitive("hardware"))
    return openSoftware(LibraryDir, Wanted.equals_insensitive("software"), "");

  std::string Reason = "ROCm finds no GPU";
  if (Expected<Runtime> Hardware = openHardware(LibraryDir)) {
    Expected<bool> Usable = hasGpu(*Hardware);
    if (!Usable)
      Reason = toString(Usable.takeError());
    else if (*Usable)
      return Hardware;
    Hardware->Hsa.hsa_shut_down();
  } else {
    Reason = toString(Hardware.takeError());
  }

  if (IsAuto)
    return openSoftware(LibraryDir, /*FollowsProgram=*/true, std::move(Reason));
  return createStringError("HEADROOM_GPU=hardware, but there is no usable AMD GPU (" + Reason +
                           ")\n  set HEADROOM_GPU to auto, software, or software devices such as "
                           "gfx90a or gfx90a:xnack+,gfx1100");
}

std::string Runtime::notice(const Agents &Found) const {
  if (Found.Gpus.empty())
    return (Twine(MaskVariable) + "=\"" + setting(MaskVariable) +
            "\" hides every GPU; unset it, or list devices from 0")
        .str();
  return NoHardwareReason.empty() ? "" : softwareNotice(NoHardwareReason, Found.Gpus.front());
}

} // namespace headroom::hsa
