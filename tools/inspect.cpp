// `headroom inspect`: prints an inspection for people, or as JSON.

#include "code_object/region_name.h"
#include "support/json_text.h"
#include "tools/command.h"
#include "tools/inspection.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace headroom::tools {

static std::string describe(const StackReason &Reason) {
  const std::string &First = Reason.Functions.front();
  if (Reason.Type == StackReason::Kind::Recursion)
    return "recursion: " + join(Reason.Functions, " -> ") + " -> " + First;
  return (Reason.Type == StackReason::Kind::Alloca ? "an alloca in " : "an indirect call in ") +
         (parseRegionName(First) ? "the region itself" : First);
}

static void printStack(const InspectedKernel &Kernel) {
  outs() << formatv("    stack      {0} bytes fixed, ", Kernel.Info.fixedStackSize());
  if (Kernel.Info.hasDynamicStack())
    outs() << formatv("and dynamic up to {0}\n", Kernel.StackCap);
  else
    outs() << (Kernel.Reasons.empty() ? "not dynamic\n" : "and dynamic, though not flagged\n");
  for (const StackReason &Reason : Kernel.Reasons)
    outs() << "    because of " << describe(Reason) << '\n';
  if (Kernel.DeclaredStack)
    outs() << formatv("    declared   {0} bytes, by HEADROOM_STACK\n", *Kernel.DeclaredStack);

  if (Kernel.Bound) {
    outs() << formatv("    bound      {0} bytes, proven\n", *Kernel.Bound);
    if (!Kernel.DeepestChain.empty())
      outs() << "    deepest    the kernel -> " << join(Kernel.DeepestChain, " -> ") << '\n';
    return;
  }
  outs() << "    bound      none: " << Kernel.WhyUnbounded << '\n';
  if (Kernel.GuardBytes)
    outs() << formatv("    guard      yes, with {0} bytes of its own\n", *Kernel.GuardBytes);
  else
    outs() << "    guard      none: " << Kernel.WhyUnguarded << '\n';
}

static void printKernel(const InspectedKernel &Kernel) {
  const KernelInfo &Info = Kernel.Info;
  outs() << '\n';
  printHeading("  " + Info.Name);
  if (Kernel.Source.Line)
    outs() << formatv("    source     {0}, line {1}\n", Kernel.Source.Function, Kernel.Source.Line);
  else if (Kernel.Source.Function != Info.Name)
    outs() << "    source     " << Kernel.Source.Function << '\n';
  outs() << formatv("    mode       {0}, wave{1}\n", Kernel.Mode, Info.waveSize())
         << formatv("    registers  {0} scalar, {1} vector, {2} accumulation\n",
                    Info.Metadata.ScalarRegisters, Info.Metadata.VectorRegisters,
                    Info.Metadata.AccumulationRegisters)
         << formatv("    spills     {0} scalar, {1} vector\n", Info.Metadata.ScalarSpills,
                    Info.Metadata.VectorSpills)
         << formatv("    LDS        {0} bytes\n", Info.fixedLdsSize());
  if (const std::optional<Occupancy> &Fits = Kernel.Resident)
    outs() << formatv("    occupancy  {0} of {1} waves a SIMD{2}{3}\n", Fits->Waves,
                      Fits->MostWaves, Fits->Limit.empty() ? "" : ", limited by ", Fits->Limit);
  printStack(Kernel);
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

static json::Value namesAsJson(ArrayRef<std::string> Functions) {
  return json::Array(map_range(Functions, json::fixUTF8));
}

static json::Value reasonAsJson(const StackReason &Reason) {
  static constexpr const char *Kinds[] = {"recursion", "indirect_call", "alloca"};
  return json::Object{{"kind", Kinds[static_cast<size_t>(Reason.Type)]},
                      {"functions", namesAsJson(Reason.Functions)}};
}

static json::Value occupancyAsJson(const Occupancy &Fits) {
  return json::Object{{"waves_per_simd", Fits.Waves},
                      {"most_waves_per_simd", Fits.MostWaves},
                      {"limited_by", textOrNull(Fits.Limit)}};
}

static json::Value kernelAsJson(const InspectedKernel &Kernel) {
  const KernelInfo &Info = Kernel.Info;
  const SourceFrame &Source = Kernel.Source;
  bool IsPlaced = Source.Line || Source.Function != Info.Name;
  return json::Object{
      {"name", json::fixUTF8(Info.Name)},
      {"function", IsPlaced ? json::Value(json::fixUTF8(Source.Function)) : nullptr},
      {"line", Source.Line ? json::Value(Source.Line) : nullptr},
      {"mode", Kernel.Mode},
      {"wave_size", Info.waveSize()},
      {"scalar_registers", Info.Metadata.ScalarRegisters},
      {"vector_registers", Info.Metadata.VectorRegisters},
      {"accumulation_registers", Info.Metadata.AccumulationRegisters},
      {"scalar_spills", Info.Metadata.ScalarSpills},
      {"vector_spills", Info.Metadata.VectorSpills},
      {"occupancy", Kernel.Resident ? occupancyAsJson(*Kernel.Resident) : nullptr},
      {"lds_bytes", Info.fixedLdsSize()},
      {"fixed_stack_bytes", Info.fixedStackSize()},
      {"stack_cap_bytes", Kernel.StackCap},
      {"dynamic_stack", Info.hasDynamicStack()},
      {"dynamic_stack_reasons", json::Array(map_range(Kernel.Reasons, reasonAsJson))},
      {"stack_declared_bytes", Kernel.DeclaredStack},
      {"stack_bound_bytes", Kernel.Bound},
      {"stack_deepest_chain", namesAsJson(Kernel.DeepestChain)},
      {"stack_unbounded_reason", textOrNull(Kernel.WhyUnbounded)},
      {"stack_guard_bytes", Kernel.GuardBytes},
      {"stack_unguarded_reason", textOrNull(Kernel.WhyUnguarded)}};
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

  if (Call.has("json")) {
    json::Object Report{{"file", json::fixUTF8(Path)},
                        {"images", json::Array(map_range(*Images, imageAsJson))}};
    outs() << formatv("{0:2}\n", json::Value(std::move(Report)));
  } else {
    interleave(*Images, outs(), [&](const InspectedImage &Each) { printImage(Path, Each); }, "\n");
  }
  return Success;
}

} // namespace headroom::tools
