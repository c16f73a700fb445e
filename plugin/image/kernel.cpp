#include "plugin/image/kernel.h"

#include "code_object/kernel_environment.h"
#include "plugin/image/stack_plan.h"
#include "plugin/report/notes.h"
#include "plugin/rules/dispatch.h"
#include "plugin/submit/reduction_space.h"
#include "support/message.h"
#include "support/size.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom::plugin {

/// Clang wraps each parallel region of a generic kernel for the workers. A wrapper is named after
/// the kernel, or after a function that any kernel may call.
static bool mayFork(const Image &Code, StringRef KernelName) {
  return any_of(Code.symbols(), [&](const Symbol &Each) {
    return Each.Name.contains("_omp_outlined") && Each.Name.contains("_wrapper") &&
           (Each.Name.starts_with(KernelName) || !Each.Name.starts_with("__omp_offloading_"));
  });
}

Expected<std::unique_ptr<Kernel>> Kernel::create(const Executable &Home, const KernelInfo &Info,
                                                 std::function<std::string()> ExplainTrap) {
  std::unique_ptr<Kernel> Created(new Kernel(Home, Info));
  if (Error Failure = Created->readBounds())
    return Failure;
  if (Error Failure = Created->askRuntime())
    return Failure;

  KernelFacts &Facts = Created->Facts;
  Facts.Mode = Created->Bounds.Environment.Mode;
  Facts.Limits = stackLimits(Facts.Device.Processor, Info.waveSize());
  Facts.ExplainTrap = std::move(ExplainTrap);
  return Created;
}

Error Kernel::readBounds() {
  const Image &Code = Home.image();
  Bounds.WaveSize = Info.waveSize();
  Bounds.CompiledWorkgroupSize = Info.Metadata.MaxWorkgroupSize;
  if (Error Failure = readKernelEnvironment(Code, Info.Name).moveInto(Bounds.Environment))
    return Home.corrupt(toString(std::move(Failure)));
  // The search is long, and only code for one thread has anything to gain from it.
  if (Bounds.Environment.Mode == omp::ExecutionMode::Generic && Bounds.CompiledWorkgroupSize == 1)
    Bounds.MayFork = mayFork(Code, Info.Name);

  uint64_t ArgumentBytes = uint64_t{Info.Metadata.ExplicitArguments} * sizeof(uint64_t);
  if (Info.Metadata.ExplicitArgumentBytes > ArgumentBytes ||
      Info.Descriptor.kernarg_size > ArgumentBytes + sizeof(omp::ImplicitArguments))
    return Home.corrupt("the arguments of " + Info.Name + " are not as clang 19 lays them out");
  return Error::success();
}

Error Kernel::askRuntime() {
  const hsa::Api &Hsa = Home.device().platform().Hsa;
  Expected<hsa_executable_symbol_t> Found = Home.findSymbol(Info.Name + ".kd");
  if (!Found)
    return Found.takeError();
  auto Ask = [&](hsa_executable_symbol_info_t Attribute, void *Answer) {
    return Hsa.check(Hsa.hsa_executable_symbol_get_info(*Found, Attribute, Answer),
                     "read the properties of " + Info.Name);
  };
  bool IsFlagged = false;
  if (Error Failure = Ask(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &Object))
    return Failure;
  if (Error Failure = Ask(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK, &IsFlagged))
    return Failure;
  if (IsFlagged != Info.hasDynamicStack())
    warnOnce("this HSA runtime misreports the dynamic-callstack flag, as ROCm did before 5.3\n"
             "  stacks follow the kernel descriptors instead; upgrade ROCm to silence this");
  return Error::success();
}

Error Kernel::launch(Stream &On, GridRequest Request, uint64_t DynamicLds,
                     ArrayRef<uint64_t> Arguments) const {
  Expected<Launch> Planned = plan(Request, Arguments.size());
  if (!Planned)
    return refusal(Planned.takeError());
  auto Build = [&] {
    return buildDispatch({Planned->Size.workItems(), Planned->Size.Threads, Info.fixedLdsSize(),
                          DynamicLds, Planned->StackBytes},
                         On.device().limits());
  };
  Expected<Dispatch> Built = Build();
  if (!Built)
    return refusal(Built.takeError());
  // The reduction's buffer comes first, as it takes from the memory that is left for stacks.
  Expected<uint64_t> Environment = launchEnvironment(On);
  if (!Environment)
    return Environment.takeError();

  if (Planned->Need.Fixed || Planned->Need.Kind != StackKind::Fixed) {
    if (Error Shortage = provideStack(*Planned, Request))
      return refusal(std::move(Shortage));
    Built = cantFail(Build());
  }
  Planned->LdsBytes = Built->Packet.group_segment_size;
  if (describesLaunches())
    announce(*Planned, Request);

  Built->Packet.kernel_object = Planned->Guard ? Planned->Guard->Object : Object;
  if (Error Failure = writeArguments(*Environment, Arguments, Built->Implicit)
                          .moveInto(Built->Packet.kernarg_address))
    return Failure;
  return On.launch(Built->Packet, *Planned);
}

Expected<Launch> Kernel::plan(GridRequest Request, size_t ArgumentCount) const {
  // A region's first argument is its launch environment. Constructor kernels take not even that.
  if (uint32_t Taken = std::max(Info.Metadata.ExplicitArguments, 1U) - 1; Taken != ArgumentCount)
    return createStringError(Twine(formatv(
        "its device code uses {0} variables of the host, but the host passes {1}\n  look for one "
        "that the region uses on only one side of an #ifdef, such as __AMDGCN__, and use it on "
        "both, as in (void)x; or rebuild the program whole with clang 19",
        Taken, ArgumentCount)));
  StackNeed Need = stacks().need(/*HasOtherImages=*/Home.device().imageCount() > 1);
  if (Need.Fixed > Facts.Limits.Cap)
    return createStringError(Twine(formatv(
        "its fixed stack of {0} bytes a work-item is over the cap of {1}\n  no setting will do: "
        "move large private arrays into mapped memory",
        Need.Fixed, Facts.Limits.Cap)));

  Expected<Grid> Size =
      chooseGrid(Bounds, Request, Home.device().limits(), Home.device().platform().Chosen);
  if (!Size)
    return Size.takeError();
  return Launch{.Kernel = &Facts, .Size = *Size, .Need = Need};
}

Error Kernel::provideStack(Launch &Planned, GridRequest Request) const {
  uint32_t TeamsOfClause = Request.Teams ? Planned.Size.Teams : 0;
  stacks().warnAtFirstLaunch();
  if (Error Shortage =
          planStack(Planned, Home.device(), mayHaveFewerTeams(Bounds, Request), TeamsOfClause))
    return Shortage;
  warnAboutShortage(Planned, TeamsOfClause, HasWarnedOfShortage);
  return stacks().guard(Planned, describesLaunches());
}

StackKeeper &Kernel::stacks() const {
  std::call_once(Examined,
                 [&] { Keeper.emplace(Home.device().site(), Home.examined(), Facts, Object); });
  return *Keeper;
}

Error Kernel::refusal(Error Cause) const {
  return createStringError("refused to launch " + Facts.describe() + " on " +
                           Facts.Device.describe() + "\n  kernel " + Info.Name + "\n  " +
                           toString(std::move(Cause)));
}

void Kernel::announce(const Launch &Planned, GridRequest Request) const {
  std::string Place = Facts.Device.describe();
  tellUser(formatv("{0}: launching {1}: {2}", Place, Info.Name, Planned.describe()));
  if (Planned.Size.Teams < Request.Teams)
    tellUser(formatv("{0}: num_teams was lowered from {1} to {2}, the most that fit", Place,
                     Request.Teams, Planned.Size.Teams));
  if (Planned.StackBytes && !Planned.Scratch.IsKept)
    tellUser(formatv("{0}: its stacks take {1} of scratch, for this launch alone; that of stacks "
                     "up to {2} bytes is kept",
                     Place, describeSize(Planned.Scratch.Bytes),
                     Home.device().gpu().Scratch.largestKeptStack(Info.waveSize())));
}

Expected<uint64_t> Kernel::launchEnvironment(Stream &On) const {
  uint64_t Bytes = Bounds.Environment.reductionBytes();
  if (!Bytes)
    return omp::NoLaunchEnvironment;
  Expected<void *> Space = prepareReductionSpace(On, Bytes);
  if (!Space)
    return Space.takeError();
  return reinterpret_cast<uint64_t>(*Space);
}

Expected<void *> Kernel::writeArguments(uint64_t Environment, ArrayRef<uint64_t> Arguments,
                                        const omp::ImplicitArguments &Implicit) const {
  uint32_t Count = Info.Metadata.ExplicitArguments;
  Expected<void *> Block = HostMemory::allocate(Home.device().platform().Host.Kernargs,
                                                Count * sizeof(uint64_t) + sizeof Implicit);
  if (!Block)
    return Block;
  auto *Words = static_cast<uint64_t *>(*Block);
  if (Count) {
    Words[0] = Environment;
    copy(Arguments, Words + 1);
  }
  new (Words + Count) auto(Home.image().version() > 4 ? Implicit : omp::ImplicitArguments{});
  return Block;
}

} // namespace headroom::plugin
