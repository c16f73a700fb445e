// `headroom inspect`: prints an inspection for people, or as JSON.

#include "tools/command.h"
#include "tools/inspection.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace headroom::tools {

/// The optimizer adds ".internalized" and the like to its copies of a function.
static std::string sourceName(StringRef Function) {
  size_t Suffix = Function.find('.', 1);
  return demangle(Function.take_front(Suffix));
}

static std::string describe(const StackReason &Reason) {
  std::string First = sourceName(Reason.Functions.front());
  if (Reason.Type == StackReason::Kind::IndirectCall)
    return "an indirect call in " + (parseRegionName(First) ? "the region itself" : First);
  return "recursion: " + join(map_range(Reason.Functions, sourceName), " -> ") + " -> " + First;
}

static void printKernel(const InspectedKernel &Kernel) {
  const KernelInfo &Info = Kernel.Info;
  outs() << '\n';
  printHeading("  " + Info.Name);
  if (Kernel.Region)
    outs() << formatv("    source     {0}, line {1}\n", Kernel.Region->Function,
                      Kernel.Region->Line);
  outs() << formatv("    mode       {0}, wave{1}\n", Kernel.Mode, Info.waveSize())
         << formatv("    registers  {0} scalar, {1} vector, {2} accumulation\n",
                    Info.Metadata.ScalarRegisters, Info.Metadata.VectorRegisters,
                    Info.Metadata.AccumulationRegisters)
         << formatv("    LDS        {0} bytes\n", Info.fixedLdsSize())
         << formatv("    stack      {0} bytes fixed, ", Info.fixedStackSize());
  if (!Info.hasDynamicStack()) {
    outs() << "not dynamic\n";
    return;
  }

  outs() << formatv("and dynamic up to {0}\n", Kernel.StackCap);
  for (const StackReason &Reason : Kernel.Reasons)
    outs() << "    because of " << describe(Reason) << '\n';
  if (Kernel.Reasons.empty())
    outs() << "    its code shows no cause: look for alloca, or for code compiled at -O0\n";
}

static void printImage(StringRef Path, const InspectedImage &Inspected) {
  printHeading(
      formatv("{0}: {1}, code object v{2}", Path, Inspected.Target.str(), Inspected.Version));
  const auto &Lacking = Inspected.UnsupportedInstructions;
  if (!Lacking)
    outs() << "  the software GPU does not model this processor\n";
  else
    outs() << "  instructions that the software GPU lacks: "
           << (Lacking->empty() ? "none" : join(*Lacking, ", ")) << '\n';
  for_each(Inspected.Kernels, printKernel);
}

static json::Value reasonAsJson(const StackReason &Reason) {
  auto Name = [](StringRef Function) { return json::fixUTF8(sourceName(Function)); };
  return json::Object{
      {"kind", Reason.Type == StackReason::Kind::Recursion ? "recursion" : "indirect_call"},
      {"functions", json::Array(map_range(Reason.Functions, Name))}};
}

static json::Value kernelAsJson(const InspectedKernel &Kernel) {
  const KernelInfo &Info = Kernel.Info;
  const std::optional<RegionName> &Region = Kernel.Region;
  return json::Object{
      {"name", json::fixUTF8(Info.Name)},
      {"function", Region ? json::Value(json::fixUTF8(Region->Function)) : nullptr},
      {"line", Region ? json::Value(Region->Line) : nullptr},
      {"mode", Kernel.Mode},
      {"wave_size", Info.waveSize()},
      {"scalar_registers", Info.Metadata.ScalarRegisters},
      {"vector_registers", Info.Metadata.VectorRegisters},
      {"accumulation_registers", Info.Metadata.AccumulationRegisters},
      {"lds_bytes", Info.fixedLdsSize()},
      {"fixed_stack_bytes", Info.fixedStackSize()},
      {"stack_cap_bytes", Kernel.StackCap},
      {"dynamic_stack", Info.hasDynamicStack()},
      {"dynamic_stack_reasons", json::Array(map_range(Kernel.Reasons, reasonAsJson))}};
}

static json::Value imageAsJson(const InspectedImage &Inspected) {
  const auto &Lacking = Inspected.UnsupportedInstructions;
  return json::Object{
      {"target_id", Inspected.Target.str()},
      {"code_object_version", Inspected.Version},
      {"unsupported_instructions", Lacking ? json::Value(json::Array(*Lacking)) : nullptr},
      {"kernels", json::Array(map_range(Inspected.Kernels, kernelAsJson))}};
}

static Expected<std::unique_ptr<MemoryBuffer>> readRegularFile(StringRef Path) {
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return createStringError("it is not a regular file");
  return errorOrToExpected(
      MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false));
}

ExitCode inspectFile(const Invocation &Call) {
  StringRef Path = Call.Operands.front();
  auto Refuse = [&](Error Reason) {
    return fail("cannot inspect " + Path + ": " + toString(std::move(Reason)));
  };
  Expected<std::unique_ptr<MemoryBuffer>> File = readRegularFile(Path);
  if (!File)
    return Refuse(File.takeError());
  auto Images = inspect(arrayRefFromStringRef((*File)->getBuffer()));
  if (!Images)
    return Refuse(Images.takeError());

  if (Call.Json) {
    json::Object Report{{"file", json::fixUTF8(Path)},
                        {"images", json::Array(map_range(*Images, imageAsJson))}};
    outs() << formatv("{0:2}\n", json::Value(std::move(Report)));
  } else {
    interleave(*Images, outs(), [&](const InspectedImage &Each) { printImage(Path, Each); }, "\n");
  }
  return Success;
}

} // namespace headroom::tools
