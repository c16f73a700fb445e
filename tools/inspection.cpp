#include "tools/inspection.h"

#include "code_object/bundles.h"
#include "code_object/kernel_environment.h"
#include "code_object/place_text.h"
#include "emulator/coverage.h"
#include "isa/processor.h"
#include "stack/analysis.h"
#include "stack/guard/guarded_copy.h"
#include "stack/size/declaration.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace headroom::tools {

static StringRef executionMode(const Image &Code, const KernelInfo &Kernel) {
  std::optional Environment = expectedToStdOptional(readKernelEnvironment(Code, Kernel.Name));
  return Environment ? omp::modeName(Environment->Mode) : "unknown";
}

static std::set<std::string> unsupportedInstructions(const Image &Code, const Processor &Target) {
  // A function does not state its wave size, but the compiler gives all of an image's the same.
  unsigned Usual = Code.kernels().empty() ? Target.waveSize() : Code.kernels().front().waveSize();
  std::map<unsigned, std::vector<uint8_t>> CodeByWaveSize;
  for (const Symbol &Each : Code.symbols()) {
    const KernelInfo *Kernel = Code.findKernel(Each.Name);
    if (Each.Type == Symbol::Kind::Function)
      append_range(CodeByWaveSize[Kernel ? Kernel->waveSize() : Usual], Code.contents(Each));
  }

  std::set<std::string> Found;
  for (const auto &[WaveSize, Bytes] : CodeByWaveSize)
    Found.merge(emulator::unsupportedInstructions(Target, WaveSize, Bytes));
  return Found;
}

static void describeStack(const KernelStack &Found, InspectedKernel &Into) {
  if (Found.Reached && Found.Need.Kind != StackKind::Fixed)
    Into.Reasons = listStackReasons(*Found.Reached);
  Into.Bound = Found.Bound;
  Into.DeepestChain = Found.DeepestChain;
  Into.WhyUnbounded = Found.WhyUnbounded;
  Into.WhyUnguarded = Found.WhyUnguarded;
  if (!Found.Guard)
    return;
  Expected<GuardedCopy> Trial = GuardedCopy::build(*Found.Guard, {.SegmentBytes = Into.StackCap});
  if (Trial)
    Into.GuardBytes = Found.Guard->ExtraBytes;
  else
    Into.WhyUnguarded = toString(Trial.takeError());
}

static InspectedImage inspectImage(const Image &Code) {
  InspectedImage Result{Code.target(), Code.version(), {}, {}};
  StringRef ProcessorName = Code.target().Processor;
  const Processor *Modelled = findProcessorFor(ProcessorName);
  if (Modelled)
    Result.UnsupportedInstructions = unsupportedInstructions(Code, *Modelled);

  SourceMap Sources(Code);
  StackAnalysis Stacks(Code);
  DeclaredStacks Declared = readDeclaredStacks(Code);
  for (const KernelInfo &Kernel : Code.kernels()) {
    InspectedKernel &Next = Result.Kernels.emplace_back();
    Next.Info = Kernel;
    Next.Source = locateKernel(Sources, Kernel);
    Next.Mode = executionMode(Code, Kernel);
    if (Modelled)
      Next.Resident = occupancyOf(Kernel, *Modelled);
    Next.StackCap = stackLimits(ProcessorName, Kernel.waveSize()).Cap;
    if (const StackSetting *Size = Declared.find(Kernel.Name))
      Next.DeclaredStack = Size->Bytes;
    describeStack(Stacks.examine(Kernel), Next);
  }
  llvm::sort(Result.Kernels, [](const InspectedKernel &Left, const InspectedKernel &Right) {
    return Left.Info.EntryAddress < Right.Info.EntryAddress;
  });
  return Result;
}

static Expected<std::vector<OffloadImage>> findCodeObjects(ArrayRef<uint8_t> File) {
  if (Image::hasAmdgpuHeader(File))
    return std::vector<OffloadImage>{{.Triple = "", .Arch = "", .Bytes = File}};
  Expected<OffloadContents> Contents = beginsWithBundle(File)
                                           ? OffloadContents{.Images = {}, .Bundles = File}
                                           : readOffloadContents(File);
  if (!Contents)
    return createStringError(toString(Contents.takeError()) +
                             "\n  give a whole program, shared library or AMDGPU code object");
  while (!Contents->Bundles.empty())
    if (Error Failure = takeBundle(Contents->Bundles, Contents->Images))
      return createStringError(toString(std::move(Failure)) + "\n  build or copy the file again");

  std::vector<OffloadImage> Found;
  for (const OffloadImage &Each : Contents->Images) {
    if (!Each.Triple.starts_with("amdgcn"))
      continue;
    if (identify_magic(toStringRef(Each.Bytes)) == file_magic::bitcode)
      return createStringError("its device code is still LLVM bitcode\n"
                               "  link it, without -fopenmp-target-jit, and inspect the result");
    Found.push_back(Each);
  }
  if (Found.empty())
    return createStringError("it has no image for an AMD GPU\n"
                             "  build it with -fopenmp and, for example, --offload-arch=gfx90a");
  return Found;
}

Expected<std::vector<InspectedImage>> inspect(ArrayRef<uint8_t> File) {
  Expected<std::vector<OffloadImage>> CodeObjects = findCodeObjects(File);
  if (!CodeObjects)
    return CodeObjects.takeError();

  std::vector<InspectedImage> Images;
  for (const OffloadImage &Each : *CodeObjects) {
    Expected<Image> Code = Image::read(Each.Bytes);
    if (!Code)
      return createStringError(toString(Code.takeError()) + "\n  build or copy the file again");
    Images.emplace_back(inspectImage(*Code)).Unpacked = Each.Unpacked;
  }
  return Images;
}

} // namespace headroom::tools
