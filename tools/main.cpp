// The `headroom` command: its table of subcommands, their help, and the command line.

#include "support/ending.h"
#include "tools/command.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <climits>
#include <getopt.h>

using namespace llvm;
using namespace headroom::tools;

namespace {

struct Option {
  const char *Name;
  /// What its value is called, or empty if it takes none.
  StringLiteral Value;
  StringLiteral Summary;
};

struct Command {
  StringLiteral Name;
  StringLiteral Arguments;
  StringLiteral Summary;
  StringLiteral Examples;
  ExitCode (*Run)(const Invocation &);
  unsigned MinOperands = 0;
  unsigned MaxOperands = 0;
  ArrayRef<Option> Options{};
};

} // namespace

static constexpr Option FlagsOptions[] = {
    {"llvm-runtime", "", "Link LLVM's device runtime instead of Headroom's"},
    {"hip", "", "For a HIP program"}};
static constexpr Option RunOptions[] = {
    {"keep-runtime", "", "Leave the program on the libomptarget that it was built with"}};
static constexpr Option InspectOptions[] = {{"json", "", "Print JSON"}};
static constexpr Option CheckOptions[] = {
    {"only", "CHECKS", "Some of races, barriers, waits, values, bounds, mapping, offload"},
    {"skip", "CHECKS", "All but these"},
    {"ignore-function", "PATTERN", "Suppress the findings that have such a function in a stack"},
    {"ignore-file", "PATTERN", "The same for a source file"},
    {"json", "FILE", "Write the findings there too"}};
static constexpr Option ProfileOptions[] = {{"lcov", "FILE", "Instead of headroom-profile.info"},
                                            {"html", "FILE", "Instead of headroom-profile.html"}};

static constexpr Command Commands[] = {
    {.Name = "flags",
     .Arguments = " [COMPILER]",
     .Summary = "Print what to add to clang-19, or to COMPILER, to compile and to link",
     .Examples =
         "  clang-19 -O2 -fopenmp --offload-arch=gfx90a saxpy.c $(headroom flags)\n"
         "  flang-22 -O2 -fopenmp --offload-arch=gfx90a heat.f90 $(headroom flags flang-22)\n"
         "  headroom flags --llvm-runtime    # for clang-19 with LLVM's device runtime\n"
         "  clang++-19 -O2 -x hip --offload-arch=gfx90a walk.hip $(headroom flags --hip)\n",
     .Run = printFlags,
     .MaxOperands = 1,
     .Options = FlagsOptions},
    {.Name = "run",
     .Arguments = " PROGRAM [ARGUMENT...]",
     .Summary = "Run a HIP program, or one that was built without those flags",
     .Examples = "  headroom run ./a.out input.dat\n",
     .Run = runProgram,
     .MinOperands = 1,
     .MaxOperands = UINT_MAX,
     .Options = RunOptions},
    {.Name = "check",
     .Arguments = " [OPTION...] PROGRAM...",
     .Summary = "Run a program on the software GPU, and report its races and other mistakes",
     .Examples =
         "  headroom check ./a.out input.dat\n"
         "  headroom check --only races --ignore-file 'vendor/*' --json found.json ./a.out\n",
     .Run = checkProgram,
     .MinOperands = 1,
     .MaxOperands = UINT_MAX,
     .Options = CheckOptions},
    {.Name = "profile",
     .Arguments = " [OPTION...] PROGRAM...",
     .Summary = "Run a program on the software GPU, and count what each line does",
     .Examples = "  headroom profile --html solver.html ./solver\n",
     .Run = profileProgram,
     .MinOperands = 1,
     .MaxOperands = UINT_MAX,
     .Options = ProfileOptions},
    {.Name = "inspect",
     .Arguments = " [--json] FILE",
     .Summary = "Show the kernels of a program, library or code object",
     .Examples = "  headroom inspect ./a.out\n"
                 "  headroom inspect --json libsolver.so\n",
     .Run = inspectFile,
     .MinOperands = 1,
     .MaxOperands = 1,
     .Options = InspectOptions},
    {.Name = "devices",
     .Arguments = "",
     .Summary = "Show each device and its limits, or why there is none",
     .Examples = "  headroom devices\n"
                 "  HEADROOM_GPU=gfx90a,gfx1100 headroom devices\n",
     .Run = listDevices},
};

static std::string synopsis(const Command &Each) { return (Each.Name + Each.Arguments).str(); }

static ExitCode printHelp() {
  outs() << "Headroom runs OpenMP target regions and HIP kernels on an AMD GPU, or on a software "
            "GPU.\n\n";
  printHeading("Usage: headroom COMMAND");
  for (const Command &Each : Commands)
    outs() << "  " << left_justify(synopsis(Each), 32) << Each.Summary << '\n';
  outs() << "  --help, COMMAND --help          Print help\n"
            "  --version                       Print the version\n\n";
  printHeading("Examples");
  for (const Command &Each : Commands)
    outs() << Each.Examples;
  outs() << "\nThe exit status is 0 on success, 1 on failure and 2 for a bad command line.\n"
            "`run`, `check` and `profile` exit as their program does, or with 126 or 127 if they\n"
            "cannot start it. `check` exits with 1 if it finds anything.\n";
  return Success;
}

static ExitCode printHelp(const Command &Chosen) {
  printHeading("Usage: headroom " + synopsis(Chosen));
  outs() << Chosen.Summary << ".\n\n";
  for (const Option &Each : Chosen.Options)
    outs() << left_justify(("  --" + Twine(Each.Name) + " " + Each.Value).str(), 30) << Each.Summary
           << (&Each == &Chosen.Options.back() ? "\n\n" : "\n");
  printHeading("Examples");
  outs() << Chosen.Examples;
  return Success;
}

static ExitCode refuse(const Command &Chosen, const Twine &Problem) {
  return fail(Problem + "\n  usage: headroom " + synopsis(Chosen), BadUsage);
}

/// Words begins with the command's name.
static ExitCode dispatch(const Command &Chosen, MutableArrayRef<char *> Words) {
  std::vector<option> Known;
  for (const Option &Each : Chosen.Options)
    Known.push_back({Each.Name, Each.Value.empty() ? no_argument : required_argument, nullptr, 0});
  Known.insert(Known.end(), {{"help", no_argument, nullptr, 'h'}, {}});
  // What follows a program's name is the program's own.
  const char *Letters = Chosen.MaxOperands == UINT_MAX ? "+:h" : ":h";

  Invocation Call;
  for (int Index = 0, Found = 0;
       (Found = getopt_long(Words.size(), Words.data(), Letters, Known.data(), &Index)) != -1;) {
    if (Found == 'h')
      return printHelp(Chosen);
    if (Found == ':')
      return refuse(Chosen, "'" + Twine(Words[optind - 1]) + "' needs a value");
    if (Found != 0)
      return refuse(Chosen, "unknown option '" +
                                (optopt ? "-" + Twine(char(optopt)) : Twine(Words[optind - 1])) +
                                "'");
    Call.Options[Known[Index].name].emplace_back(StringRef(optarg));
  }

  Call.Operands = Words.drop_front(optind);
  if (Call.Operands.size() < Chosen.MinOperands)
    return refuse(Chosen, "'" + Chosen.Name + "' needs a file's name");
  if (Call.Operands.size() > Chosen.MaxOperands)
    return refuse(Chosen, "unexpected argument '" + Twine(Call.Operands[Chosen.MaxOperands]) + "'");
  return Chosen.Run(Call);
}

static ExitCode runCommandLine(MutableArrayRef<char *> Words) {
  if (Words.empty())
    return fail("no command was given; see 'headroom --help'", BadUsage);
  StringRef Name = Words.front();
  if (Name == "--help" || Name == "-h" || Name == "help")
    return printHelp();
  if (Name == "--version") {
    outs() << "headroom " HEADROOM_VERSION "\n";
    return Success;
  }
  for (const Command &Each : Commands)
    if (Name.equals_insensitive(Each.Name))
      return dispatch(Each, Words);
  return fail("unknown command '" + Name + "'; see 'headroom --help'", BadUsage);
}

int main(int Count, char **Words) {
  headroom::explainInternalFailures();
  ExitCode Code = runCommandLine({Words + 1, Words + Count});
  // LLVM's streams end the process in their destructors if an error is left in them.
  outs().flush();
  if (std::error_code Problem = outs().error())
    Code = fail("cannot write the output: " + Problem.message());
  outs().clear_error();
  errs().clear_error();
  return Code;
}
