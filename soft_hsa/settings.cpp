#include "soft_hsa/settings.h"

#include "code_object/image.h"
#include "code_object/offload_images.h"
#include "code_object/processor.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

using namespace llvm;

namespace headroom::soft_hsa {
namespace {

constexpr StringLiteral DefaultProcessor = "gfx90a";

StringRef variable(const char *Name) { return StringRef(std::getenv(Name)).trim(); }

Error badSetting(const char *Name, const Twine &Cause, const Twine &Forms) {
  return createStringError(Twine(Name) + "=" + variable(Name) + ": " + Cause + "\n  use " + Forms);
}

Error badGpuSetting(const Twine &Cause) {
  auto Names = map_range(processors(), [](const Processor &Each) { return StringRef(Each.Name); });
  return badSetting("HEADROOM_GPU", Cause,
                    "auto, hardware, software, or software devices such as gfx90a or "
                    "gfx90a:xnack+,gfx1100\n  the software GPU can be " +
                        join(Names, ", "));
}

Expected<std::vector<TargetId>> readGpus() {
  StringRef Text = variable("HEADROOM_GPU");
  std::vector<TargetId> Gpus;
  if (Text.empty() || Text.equals_insensitive("auto") || Text.equals_insensitive("software"))
    return Gpus;
  if (Text.equals_insensitive("hardware"))
    return badSetting("HEADROOM_GPU", "the program has loaded the software GPU's HSA runtime",
                      "ROCm's instead: take the soft_hsa folder off LD_LIBRARY_PATH");

  for (StringRef Name : split(Text, ',')) {
    if (Name.trim().empty())
      continue;
    StringRef ProcessorName = Name.split(':').first.trim();
    if (!findProcessor(ProcessorName))
      return badGpuSetting("there is no software GPU named '" + ProcessorName + "'");
    Expected<TargetId> Id = TargetId::parse(Name);
    if (!Id)
      return badGpuSetting(toString(Id.takeError()));
    Gpus.push_back(*Id);
  }
  if (Gpus.empty() || Gpus.size() > MaxGpus)
    return badGpuSetting("it must list from 1 to " + Twine(MaxGpus) + " devices");
  return Gpus;
}

Expected<FeatureMode> readXnack() {
  StringRef Text = variable("HSA_XNACK");
  if (Text.empty())
    return FeatureMode::Any;
  if (Text == "0" || Text == "1")
    return Text == "1" ? FeatureMode::On : FeatureMode::Off;
  return badSetting("HSA_XNACK", "ROCm would ignore this value", "0 or 1");
}

StringRef firstKnownProcessor(ArrayRef<ProgramNeeds> Programs) {
  for (const ProgramNeeds &Program : Programs)
    for (const TargetId &Id : Program.Images)
      if (findProcessor(Id.Processor))
        return Id.Processor;
  return DefaultProcessor;
}

/// Whether Program has an image for the processor that runs with a feature in Mode.
bool allows(const ProgramNeeds &Program, StringRef Name, FeatureMode TargetId::*Feature,
            FeatureMode Mode) {
  return any_of(Program.Images, [&](const TargetId &Id) {
    return Id.Processor == Name && (Id.*Feature == Mode || Id.*Feature == FeatureMode::Any);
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

Expected<Injection> Injection::fromEnvironment() {
  Injection Result;
  std::string Text = variable("HEADROOM_INJECT").lower();
  for (StringRef Entry : split(Text, ',')) {
    Entry = Entry.trim();
    auto [Name, Number] = Entry.split(':');
    uint64_t At = 1;
    bool HasPlace = Name == Entry || (!Number.trim().getAsInteger(10, At) && At > 0);
    if (HasPlace && Name.trim() == "queue-error")
      Result.QueueErrorAt = At;
    else if (HasPlace && Name.trim() == "memory-fault")
      Result.MemoryFaultAt = At;
    else if (Entry == "no-scratch")
      Result.NoScratch = true;
    else if (Entry == "old-rocr")
      Result.OldRocr = true;
    else if (Entry == "no-diagnostics")
      Result.NoDiagnostics = true;
    else if (!Entry.empty())
      return badSetting("HEADROOM_INJECT", "'" + Entry + "' is no fault that can be injected",
                        "a list of queue-error[:N], memory-fault[:N], no-scratch, old-rocr and "
                        "no-diagnostics, where N counts dispatches from 1");
  }
  return Result;
}

std::vector<ProgramNeeds> findProgramNeeds() {
  std::vector<ProgramNeeds> Programs;
  for (const LoadedObject &Object : findLoadedOffloadObjects()) {
    ProgramNeeds &Needs = Programs.emplace_back();
    Needs.UnifiedMemory = Object.Contents.RequiresUnifiedMemory;
    // An image that cannot be read asks for nothing. Whoever loads it will say what is wrong.
    for (const OffloadImage &Each : Object.Contents.Images)
      if (std::optional<TargetId> Id = expectedToOptional(Image::readTarget(Each.Bytes)))
        Needs.Images.push_back(*Id);
  }
  return Programs;
}

Expected<Settings> Settings::fromEnvironment() {
  Settings Result;
  if (Error Failure = readGpus().moveInto(Result.Gpus))
    return Failure;
  if (Error Failure = readXnack().moveInto(Result.Xnack))
    return Failure;
  if (Error Failure = Injection::fromEnvironment().moveInto(Result.Inject))
    return Failure;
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
