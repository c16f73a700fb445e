// `headroom profile`: its summary and its lcov file.

#include "support/message.h"
#include "tools/profile_data.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom::tools {

static void printRow(raw_ostream &Out, const auto &Cells, const Twine &Label) {
  constexpr unsigned Widths[] = {15, 14, 24, 28};
  for (auto [Cell, Width] : zip_equal(Cells, Widths))
    Out << right_justify(Cell, Width);
  Out << Label << '\n';
}

static void printSummary(raw_ostream &Out, const Profile &Whole) {
  constexpr size_t MostRows = 10;
  constexpr size_t MostLines = 5;
  printRow(Out, CountHeadings, "");
  for (const KernelProfile &Kernel : ArrayRef(Whole.Kernels).take_front(MostRows)) {
    printRow(Out, cellsOf(Kernel.Total),
             formatv("  {0}, {1} launch{2}", Kernel.Name, Kernel.Launches,
                     Kernel.Launches == 1 ? "" : "es"));
    for (const auto &[Line, Counted] : Kernel.busiestLines(MostLines))
      printRow(Out, cellsOf(Counted), "    " + Line.describe());
  }
  if (Whole.Kernels.size() > MostRows)
    Out << "  the page has " << countOf(Whole.Kernels.size() - MostRows, "more kernel") << '\n';
  for (const CopyProfile &Each : ArrayRef(Whole.Copies).take_front(MostRows))
    if (Each.UnchangedCopies != 0)
      Out << "  unchanged data: " << Each.Name << ": " << describeUnchanged(Each) << '\n';
}

static void writeLcov(raw_ostream &Out, const Profile &Whole) {
  for (const auto &[Path, Lines] : Whole.Files) {
    // The format has no way to quote one.
    if (StringRef(Path).contains('\n'))
      continue;
    Out << "TN:\nSF:" << Path << '\n';
    for (const auto &[Number, Line] : Lines)
      Out << "DA:" << Number << ',' << Line.Runs << '\n';
    Out << "LF:" << Lines.size()
        << "\nLH:" << count_if(Lines, [](const auto &Each) { return Each.second.Runs != 0; })
        << "\nend_of_record\n";
  }
}

ExitCode profileProgram(const Invocation &Call) {
  ResultFile Lcov;
  ResultFile Html;
  std::unique_ptr<WatchedRun> Program;
  if (Error Problem = joinErrors(Lcov.open(Call.last("lcov", "headroom-profile.info")),
                                 Html.open(Call.last("html", "headroom-profile.html"))))
    return fail(toMessage(std::move(Problem)));
  if (Error Problem = WatchedRun::prepare({.Profiles = true}).moveInto(Program))
    return fail(toString(std::move(Problem)));
  if (!Program->run(Call))
    return Program->status();

  Profile Whole = Profile::read(*Program);
  std::string Summary = "profile, counted on the software GPU\n";
  raw_string_ostream Out(Summary);
  if (Whole.Kernels.empty())
    Out << "  no kernel ran to its end; `headroom inspect` lists a program's kernels\n";
  else
    printSummary(Out, Whole);
  if (Whole.Files.empty() && !Whole.Kernels.empty())
    Out << "  for lines and names, compile with -g\n";
  tellUser(Summary + "  written to " + Html.Path + " and " + Lcov.Path);

  if (Error Problem = joinErrors(
          Lcov.write([&](raw_ostream &File) { writeLcov(File, Whole); }),
          Html.write([&](raw_ostream &File) { writeHtml(File, Whole, Call.Operands.front()); })))
    return fail(toMessage(std::move(Problem)));
  return Program->status();
}

} // namespace headroom::tools
