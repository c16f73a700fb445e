// `headroom flags`. The options themselves are in lib/headroom/*.cfg, which CMake's and
// pkg-config's users get too.

#include "support/message.h"
#include "tools/command.h"
#include "tools/hip_flags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace headroom::tools {

/// The first line that Compiler prints for --version. A name says too little: `cc` may be anything.
static Expected<std::string> versionOf(StringRef Compiler) {
  ErrorOr<std::string> Program = sys::findProgramByName(Compiler);
  if (!Program || !sys::fs::can_execute(*Program))
    return createStringError("there is no compiler '" + Compiler + "'");
  SmallString<64> Output;
  if (std::error_code Code = sys::fs::createTemporaryFile("headroom", "txt", Output))
    return createStringError("cannot make a temporary file: " + Code.message());
  FileRemover Remover(Output);
  constexpr unsigned SecondsToWait = 20;
  sys::ExecuteAndWait(*Program, {Compiler, "--version"}, std::nullopt,
                      {StringRef(), Output.str(), StringRef()}, SecondsToWait);
  auto Text = errorOrToExpected(MemoryBuffer::getFile(Output));
  if (!Text)
    return Text.takeError();
  return (*Text)->getBuffer().split('\n').first.trim().str();
}

/// Such as "clang-22".
static Expected<std::string> releaseOf(StringRef Compiler) {
  Expected<std::string> Version = versionOf(Compiler);
  if (!Version)
    return Version.takeError();
  SmallVector<StringRef> Parts;
  // AMD's compilers call a device runtime of their own.
  if (Regex("(clang|flang) version ([0-9]+)").match(*Version, &Parts) &&
      !StringRef(*Version).starts_with("AMD")) {
    std::string Release = (Parts[1] + "-" + Parts[2]).str();
    if (is_contained({"clang-19", "clang-20", "clang-21", "clang-22", "flang-22"}, Release))
      return Release;
  }
  return createStringError("'" + Compiler + "' is " +
                           (Version->empty() ? "no compiler that answers --version" : *Version) +
                           ", which Headroom does not support");
}

/// No quoting survives $(...), but a shell expands a pattern there, and in a makefile's recipe too.
static void printWord(StringRef Word) {
  std::string Pattern = Word.str();
  auto IsSpecial = [](char Letter) { return StringRef(" \t\n'\"\\$`&;|<>()[]#").contains(Letter); };
  std::ranges::replace_if(Pattern, IsSpecial, '?');
  if (Pattern != Word && Word.starts_with("--config="))
    Pattern[Pattern.find('=')] = ' ';
  outs() << Pattern;
}

static ExitCode printHipFlags(const Invocation &Call, StringRef Release) {
  if (Call.has("llvm-runtime") || Release.starts_with("flang"))
    return fail("--hip is for clang alone, and takes no device runtime of OpenMP's", BadUsage);
  Expected<std::vector<std::string>> Words = findHipFlags(Release);
  if (!Words)
    return fail(toString(Words.takeError()));
  interleave(*Words, outs(), printWord, " ");
  outs() << '\n';
  return Success;
}

ExitCode printFlags(const Invocation &Call) {
  Expected<std::string> Release =
      Call.Operands.empty() ? "clang-19" : releaseOf(StringRef(Call.Operands.front()).trim());
  if (!Release)
    return fail(toString(Release.takeError()) +
                "\n  use LLVM's clang 19, 20, 21 or 22, or flang 22");
  if (Call.has("hip"))
    return printHipFlags(Call, *Release);
  if (*Release == "clang-19")
    *Release = Call.has("llvm-runtime") ? "clang-llvm-runtime" : "clang";
  else if (Call.has("llvm-runtime"))
    return fail("LLVM's device runtime is there for clang 19 only, not for " + *Release +
                "\n  leave out --llvm-runtime");

  if (*Release == "clang-20" || *Release == "clang-21")
    warnOnce(
        "when it optimizes, " + *Release +
        " may read the wrong row of a constant table, in j0, j1, y0 and y1 too\n  prefer clang "
        "22, or add -Xarch_device -mllvm=-openmp-opt-disable -Xlinker "
        "--offload-opt=-openmp-opt-disable");

  printWord("--config=" + libraryDir() + "/" + *Release + ".cfg");
  outs() << '\n';
  return Success;
}

} // namespace headroom::tools
