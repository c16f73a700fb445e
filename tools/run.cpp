// `headroom run`: has the loader give a program Headroom's libraries ahead of the system's.

#include "dynamic_hsa/runtime.h"
#include "include/hsa_tables.h"
#include "support/settings.h"
#include "tools/command.h"

#include "llvm/ADT/StringExtras.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

using namespace llvm;

namespace headroom::tools {

static void setList(const char *Name, StringRef Separator, std::vector<std::string> Items) {
  erase(Items, "");
  setenv(Name, join(Items, Separator).c_str(), /*overwrite=*/1);
}

static std::string valueOf(const char *Name) { return StringRef(std::getenv(Name)).str(); }

static bool wantsSoftwareGpu() {
  return hsa::choosesGpu() ? !hsa::whyNoDriver().empty()
                           : !setting("HEADROOM_GPU").equals_insensitive("hardware");
}

static void addHsaTool() {
  std::string Escaped;
  for (char Letter : libraryDir() + "/" + OwnToolName) {
    if (StringRef(" \"'\\").contains(Letter))
      Escaped += '\\';
    Escaped += Letter;
  }
  setList(ToolsVariable, " ", {valueOf(ToolsVariable), Escaped});
}

ExitCode runProgram(const Invocation &Call) {
  std::string Own = libraryDir();
  if (Own.find_first_of(":;") != std::string::npos)
    return fail("LD_LIBRARY_PATH cannot name " + Own +
                "; move Headroom to a path without ':' or ';'");
  std::string Software = wantsSoftwareGpu() ? Own + "/soft_hsa" : "";
  setList("LD_LIBRARY_PATH", ":",
          {Call.has("keep-runtime") ? "" : Own, Software, valueOf("LD_LIBRARY_PATH"),
           Own + "/rocm-cxx"});
  // A run path comes before the library path, but not before what is loaded already. This cannot
  // hold a path with spaces, so such a one is left to the library path.
  if (!Software.empty()) {
    // It replaces nothing of a sanitizer's, whose shared runtime would refuse to come second.
    setList("ASAN_OPTIONS", ":", {"verify_asan_link_order=0", valueOf("ASAN_OPTIONS")});
    setList("LD_PRELOAD", ":",
            {valueOf("LD_PRELOAD"),
             (StringRef(Software).contains(' ') ? "" : Software + "/") + "libheadroom_as_rocr.so"});
  }
  addHsaTool();

  const char *Program = Call.Operands.front();
  execvp(Program, Call.Operands.data());
  int Reason = errno;
  bool MeantThisFolder = !StringRef(Program).contains('/') && access(Program, X_OK) == 0;
  return fail(
      "cannot run '" + Twine(Program) + "': " + std::strerror(Reason) +
          (MeantThisFolder ? "; for the file in this folder, write ./" + Twine(Program) : ""),
      Reason == ENOENT ? NotFound : CannotExecute);
}

} // namespace headroom::tools
