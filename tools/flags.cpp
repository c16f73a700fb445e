// `headroom flags`. The options themselves are in lib/headroom/clang.cfg, which CMake's and
// pkg-config's users get too.

#include "tools/command.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace headroom::tools {

ExitCode printFlags(const Invocation & /*Call*/) {
  std::string Path = libraryDir() + "/clang.cfg";
  // No quoting survives $(...), but a shell expands a pattern there, and in a makefile's recipe
  // too.
  std::string Pattern = Path;
  auto IsSpecial = [](char Letter) { return StringRef(" \t\n'\"\\$`&;|<>()[]#").contains(Letter); };
  std::replace_if(Pattern.begin(), Pattern.end(), IsSpecial, '?');
  outs() << (Pattern == Path ? "--config=" : "--config ") << Pattern << '\n';
  return Success;
}

} // namespace headroom::tools
