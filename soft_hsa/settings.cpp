#include "soft_hsa/settings.h"

#include "code_object/bundles.h"
#include "code_object/image.h"
#include "isa/processor.h"
#include "support/loaded_object.h"
#include "support/settings.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

using namespace llvm;

namespace headroom::soft_hsa {
namespace {

constexpr StringLiteral DefaultProcessor = "gfx90a";

std::vector<TargetId> readGpus(SettingReader &Reader) {
  constexpr char Name[] = "HEADROOM_GPU";
  auto Reject = [&](const Twine &Cause) {
    auto Known =
        map_range(processors(), [](const Processor &Each) { return StringRef(Each.Name); });
    Reader.reject(Name, Cause,
                  "auto, hardware, software, or software devices such as gfx90a or "
                  "gfx90a:xnack+,gfx1100\n  the software GPU can be " +
                      join(Known, ", "));
    return std::vector<TargetId>();
  };

  StringRef Text = setting(Name);
  if (Text.empty() || Text.equals_insensitive("auto") || Text.equals_insensitive("software"))
    return {};
  if (Text.equals_insensitive("hardware")) {
    Reader.reject(Name, "the program has loaded the software GPU's HSA runtime",
                  "ROCm's instead: take the soft_hsa folder off LD_LIBRARY_PATH");
    return {};
  }

  std::vector<TargetId> Gpus;
  for (StringRef Entry : settingList(Name)) {
    StringRef ProcessorName = Entry.split(':').first.trim();
    if (!findProcessor(ProcessorName))
      return Reject("there is no software GPU named '" + ProcessorName + "'");
    Expected<TargetId> Id = TargetId::parse(Entry);
    if (!Id)
      return Reject(toString(Id.takeError()));
    Gpus.push_back(*Id);
  }
  if (Gpus.empty() || Gpus.size() > MaxGpus)
    return Reject("it must list from 1 to " + Twine(MaxGpus) + " devices");
  return Gpus;
}

FeatureMode readXnack(SettingReader &Reader) {
  StringRef Text = setting("HSA_XNACK");
  if (Text == "0" || Text == "1")
    return Text == "1" ? FeatureMode::On : FeatureMode::Off;
  if (!Text.empty())
    Reader.reject("HSA_XNACK", "ROCm would ignore this value", "0 or 1");
  return FeatureMode::Any;
}

emulator::jit::Mode readJit(SettingReader &Reader) {
  using enum emulator::jit::Mode;
  constexpr char Name[] = "HEADROOM_JIT";
  StringRef Text = setting(Name);
  if (Text.equals_insensitive("always"))
    return Always;
  if (parseSwitch(Text) == false)
    return Off;
  if (!Text.equals_insensitive("auto"))
    Reader.reject(Name, "auto, off or always");
  return Auto;
}

StringRef firstKnownProcessor(ArrayRef<ProgramNeeds> Programs) {
  for (const ProgramNeeds &Program : Programs)
    for (const TargetId &Id : Program.Images)
      if (const Processor *Known = findProcessorFor(Id.Processor))
        return Known->Name;
  return DefaultProcessor;
}

/// Whether Program has an image for the processor that runs with a feature in Mode.
bool allows(const ProgramNeeds &Program, StringRef Name, FeatureMode TargetId::*Feature,
            FeatureMode Mode) {
  return any_of(Program.Images, [&](const TargetId &Id) {
    return (Id.Processor == Name || Id.Processor == findProcessor(Name)->Generic) &&
           (Id.*Feature == Mode || Id.*Feature == FeatureMode::Any);
  });
}

/// XNACK is off and SRAM ECC on, as cards are shipped, unless a program needs otherwise.
void decideFeatures(TargetId &Gpu, ArrayRef<ProgramNeeds> Programs) {
  using enum FeatureMode;
  auto NeedsXnack = [&](const ProgramNeeds &Program) {
    return allows(Program, Gpu.Processor, &TargetId::Xnack, On) &&
           (Program.UnifiedMemory || !allows(Program, Gpu.Processor, &TargetId::Xnack, Off));
  };
  auto NeedsNoEcc = [&](const ProgramNeeds &Program) {
    return allows(Program, Gpu.Processor, &TargetId::SramEcc, Off) &&
           !allows(Program, Gpu.Processor, &TargetId::SramEcc, On);
  };
  if (Gpu.Xnack == Any)
    Gpu.Xnack = any_of(Programs, NeedsXnack) ? On : Off;
  if (Gpu.SramEcc == Any)
    Gpu.SramEcc = any_of(Programs, NeedsNoEcc) ? Off : On;
}

/// As on ROCr, the list ends at the first entry that is no device's number, or that repeats one.
std::vector<TargetId> applyMask(ArrayRef<TargetId> Gpus, StringRef Mask) {
  std::vector<TargetId> Visible;
  std::vector<bool> Taken(Gpus.size());
  for (StringRef Entry : split(Mask, ',')) {
    size_t Index = 0;
    if (Entry.trim().getAsInteger(0, Index) || Index >= Gpus.size() || Taken[Index])
      break;
    Taken[Index] = true;
    Visible.push_back(Gpus[Index]);
  }
  return Visible;
}

} // namespace

std::vector<ProgramNeeds> findProgramNeeds() {
  std::vector<ProgramNeeds> Programs;
  for (LoadedObject &Object : findLoadedOffloadObjects()) {
    ProgramNeeds &Needs = Programs.emplace_back();
    Needs.UnifiedMemory = Object.Contents.RequiresUnifiedMemory;
    // An image that cannot be read asks for nothing. Whoever loads it will say what is wrong. The
    // files of one program are built for the same GPUs, so its first bundle will do.
    consumeError(takeBundle(Object.Contents.Bundles, Object.Contents.Images));
    for (const OffloadImage &Each : Object.Contents.Images)
      if (std::optional<TargetId> Id = expectedToOptional(Image::readTarget(Each.Bytes)))
        Needs.Images.push_back(*Id);
  }
  return Programs;
}

Expected<Settings> Settings::fromEnvironment() {
  SettingReader Reader;
  Settings Result{
      .Gpus = readGpus(Reader),
      .Xnack = readXnack(Reader),
      .VisibleDevices = {},
      .Inject = Injection::read(Reader),
      .Jit = {readJit(Reader), folderHolding(DefaultProcessor.data()) + "/libheadroom_jit.so"}};
  if (!Result.Inject.NoDiagnostics)
    Result.Timeout = readTimeout(Reader);
  if (Error Problems = Reader.finish())
    return Problems;
  if (const char *Mask = std::getenv("ROCR_VISIBLE_DEVICES"))
    Result.VisibleDevices = Mask;
  return Result;
}

std::vector<TargetId> Settings::chooseGpus(ArrayRef<ProgramNeeds> Programs) const {
  std::vector<TargetId> Chosen = Gpus;
  if (Chosen.empty())
    Chosen.push_back(cantFail(TargetId::parse(firstKnownProcessor(Programs))));
  for (TargetId &Gpu : Chosen) {
    if (Gpu.Xnack == FeatureMode::Any)
      Gpu.Xnack = Xnack;
    decideFeatures(Gpu, Programs);
  }
  return VisibleDevices ? applyMask(Chosen, *VisibleDevices) : Chosen;
}

} // namespace headroom::soft_hsa
