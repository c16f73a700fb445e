#include "code_object/place_text.h"

#include "code_object/region_name.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom {

static constexpr StringLiteral RegionFunction = "the region";

SourceFrame locateKernel(const SourceMap &Sources, const KernelInfo &Kernel) {
  std::vector<SourceFrame> Frames = Sources.framesAt(Kernel.EntryAddress);
  SourceFrame Entry = Frames.empty() ? SourceFrame() : Frames.back();
  if (std::optional<RegionName> Region = parseRegionName(Kernel.Name))
    return {Region->Function, Entry.File, Region->Line};
  return {demangle(Kernel.Name), Entry.File, Entry.Line};
}

std::string describeKernel(const SourceMap &Sources, const KernelInfo &Kernel) {
  auto [Function, File, Line] = locateKernel(Sources, Kernel);
  if (!parseRegionName(Kernel.Name))
    return "the kernel " + Function + (Line ? formatv(" at {0}:{1}", File, Line).str() : "");
  if (File.empty())
    return formatv("the target region at line {0} of {1}", Line, Function);
  return formatv("the target region at {0}:{1} ({2})", File, Line, Function);
}

std::vector<StackFrame> readStack(const SourceMap &Sources, ArrayRef<uint64_t> Addresses) {
  std::vector<StackFrame> Stack;
  DenseMap<uint64_t, std::vector<SourceFrame>> Known;
  for (uint64_t Address : Addresses) {
    auto [Found, IsNew] = Known.try_emplace(Address);
    if (IsNew)
      Found->second = Sources.framesAt(Address);
    for (auto [Index, Frame] : enumerate(Found->second)) {
      StackFrame Next{Frame, Index > 0};
      if (parseRegionName(Next.Function))
        Next.Function = RegionFunction;
      StackFrame *Last = Stack.empty() ? nullptr : &Stack.back();
      bool Repeats = Last && Last->Function == Next.Function;
      // Clang wraps a region's body in several functions, which would all be at its pragma.
      if (Repeats && (Next.IsInlining || Next.Function == RegionFunction))
        Last->Line = Last->Line || Last->File != Next.File ? Last->Line : Next.Line;
      else if (Repeats && Stack.size() > 1 && Last->Line == Next.Line)
        ++Last->Times;
      else
        Stack.push_back(std::move(Next));
    }
  }
  return Stack;
}

std::string describeStack(const SourceMap &Sources, ArrayRef<uint64_t> Addresses,
                          StringRef Indent) {
  std::string Text = describeStack(readStack(Sources, Addresses), Indent);
  return Text.empty() || Sources.hasDebugInfo() ? Text
                                                : Text + " (compile with -g for file and line)";
}

} // namespace headroom
