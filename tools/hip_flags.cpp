#include "tools/hip_flags.h"

#include "support/settings.h"
#include "tools/command.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace headroom::tools {

static bool hasHeadersOfHip5(const std::string &Prefix) {
  auto Version = MemoryBuffer::getFile(Prefix + "/include/hip/hip_version.h");
  return Version && (*Version)->getBuffer().contains("#define HIP_VERSION_MAJOR 5");
}

Expected<std::vector<std::string>> findHipFlags(StringRef Release) {
  std::string Own = libraryDir();
  std::vector<std::string> Prefixes{setting("ROCM_PATH").str(), "/opt/rocm", Own + "/rocm",
                                    sys::path::parent_path(sys::path::parent_path(Own)).str()};
  erase(Prefixes, "");
  for (const std::string &Prefix : Prefixes) {
    std::string Libraries = Prefix + "/lib";
    if (!sys::fs::exists(Prefix + "/include/hip/hip_runtime.h") ||
        !sys::fs::exists(Libraries + "/libamdhip64.so"))
      continue;
    bool IsOld = hasHeadersOfHip5(Prefix);
    if (IsOld && Release != "clang-19")
      return createStringError(Release + " cannot compile the headers of HIP 5 in " + Prefix +
                               "\n  use clang++-19, or set ROCM_PATH to a later HIP");
    // The build folder's has a file of its own, so that its path may have spaces.
    if (Prefix == Own + "/rocm")
      return std::vector<std::string>{"--config=" + Own + "/hip-own.cfg"};
    return std::vector<std::string>{"--config=" + Own + (IsOld ? "/hip-5.cfg" : "/hip.cfg"),
                                    "--rocm-path=" + Prefix, "-L" + Libraries,
                                    "-Wl,-rpath," + Libraries};
  }
  return createStringError("HIP's headers and library are in none of " + join(Prefixes, ", ") +
                           "\n  set ROCM_PATH to where they are, or run scripts/setup --all in a "
                           "checkout of Headroom");
}

} // namespace headroom::tools
