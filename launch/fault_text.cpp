#include "launch/fault_text.h"

#include "launch/overflow_text.h"
#include "support/loaded_object.h"
#include "support/size.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using headroom::diagnostics::AddressKind;
using headroom::diagnostics::FaultKind;

namespace headroom {

static constexpr size_t MostListedLaunches = 8;

static StringRef addressAdvice(AddressKind Kind) {
  switch (Kind) {
  case AddressKind::Null:
    return "check that the pointer is set, and that what it points to is mapped";
  case AddressKind::UnmappedHost:
    return "map what the pointer points to, as in map(p[0:n]): mapping a struct does not map what "
           "its members point to";
  case AddressKind::Freed:
    return "keep the memory mapped or allocated until the region has ended";
  case AddressKind::OutOfBounds:
    return "check the index against the length in the map clause or the allocation";
  case AddressKind::NotAllowed:
    return "allocate or map the memory on the device that runs the region";
  case AddressKind::ReadOnly:
    return "copy a constant before changing it";
  case AddressKind::Uninitialized:
    return "set the pointer first: map(alloc:) and map(from:) copy nothing to the device";
  case AddressKind::NoAtomics:
    return "map the variable, so that the atomic is on the device's memory";
  case AddressKind::Unknown:
    break;
  }
  return "check how the pointer was computed";
}

/// For a kernel that no map clause serves.
static StringRef plainAddressAdvice(AddressKind Kind) {
  switch (Kind) {
  case AddressKind::Null:
    return "check that the pointer is set, and that its allocation succeeded";
  case AddressKind::UnmappedHost:
    return "copy the data to memory from hipMalloc, or allocate it with hipHostMalloc";
  case AddressKind::Freed:
    return "keep the memory until the kernel has ended";
  case AddressKind::OutOfBounds:
    return "check the index against the size of the allocation";
  case AddressKind::NotAllowed:
    return "allocate it on the device that runs the kernel, or call hipDeviceEnablePeerAccess";
  case AddressKind::Uninitialized:
    return "set the pointer first: new memory is not cleared";
  case AddressKind::NoAtomics:
    return "keep the variable in the device's memory";
  default:
    return addressAdvice(Kind);
  }
}

/// A mapped object still has the host's addresses of functions, and of its class's vtable.
static StringRef hostCodeAdvice(const diagnostics::Fault &Fault) {
  if (Fault.Kind == FaultKind::BadInstruction && isHostCode(Fault.Address))
    return "that is a host function pointer: take the function's address in a region. Before clang "
           "23, 'declare target indirect' translates only a pointer variable that the region names";
  if (Fault.Kind == FaultKind::BadAddress && holdsHostCodePointer(Fault.Address))
    return "that is a host vtable, as the object was constructed on the host: construct it in a "
           "region, as with placement new, before its virtual functions are called there";
  return "";
}

static StringRef headline(FaultKind Kind) {
  switch (Kind) {
  case FaultKind::BadAddress:
    return "bad memory access";
  case FaultKind::LdsOutOfBounds:
    return "LDS access out of bounds";
  case FaultKind::StackOverflow:
    return "stack overflow";
  case FaultKind::Trap:
    return "trap";
  case FaultKind::HostLimit:
    return "out of host memory";
  case FaultKind::Timeout:
    return "timeout";
  case FaultKind::Deadlock:
    return "deadlock";
  case FaultKind::BadInstruction:
    break;
  }
  return "bad instruction";
}

static constexpr StringLiteral TimeoutAdvice =
    "\n  look for a loop or a wait that never ends, or raise HEADROOM_TIMEOUT";

static std::string explainHang(const Launch &Failed, const diagnostics::KernelReport &Report) {
  const diagnostics::Fault &Fault = *Report.Failure;
  std::string Text =
      formatv("{0} in {1}\n  {2}", headline(Fault.Kind), Failed.Kernel->describe(), Fault.Summary);
  for (const diagnostics::Fault &Group : ArrayRef(Report.Waves, Report.WaveGroupCount))
    Text += formatv("\n  {0}, such as team {1}, thread {2}{3}", Group.Summary, teamOf(Group),
                    Group.WorkItem, Failed.sourceLines(Group, "    "));
  Text += Failed.kernelLine();
  if (Fault.Kind == FaultKind::Timeout)
    return Text + TimeoutAdvice.str();
  return Text + "\n  check the loop's condition, and that all threads reach each barrier. The "
                "threads of a wave run in step, so one cannot wait in a loop for another";
}

std::string explainTimeout(const Launch &Running, Seconds Limit) {
  return formatv("timeout in {0}\n  {1}{2}{3}\n  to see where its waves are, build with -g and run "
                 "with HEADROOM_GPU=software",
                 Running.Kernel->describe(), describeTimeout(Limit), Running.kernelLine(),
                 TimeoutAdvice);
}

std::string explainKernelFailure(const Launch &Failed, const diagnostics::KernelReport &Report,
                                 StringRef Variable) {
  const KernelFacts &Code = *Failed.Kernel;
  if (!Report.Failure)
    return "the device refused to launch " + Code.describe() + "\n  " + Report.Refusal +
           Failed.kernelLine();

  const diagnostics::Fault &Fault = *Report.Failure;
  if (Fault.Kind == FaultKind::StackOverflow)
    return explainMeasuredOverflow(Failed, Report);
  if (Fault.Kind == FaultKind::Timeout || Fault.Kind == FaultKind::Deadlock)
    return explainHang(Failed, Report);
  if (std::optional<std::string> Stopped = explainGuardedOverflow(Failed))
    return *Stopped;
  std::string Text =
      formatv("{0} in {1}, team {2}, thread {3}\n  {4}{5}{6}{7}", headline(Fault.Kind),
              Code.describe(), teamOf(Fault), Fault.WorkItem, Fault.Summary,
              Failed.sourceLines(Fault), Variable, Failed.kernelLine());
  if (StringRef Advice = hostCodeAdvice(Fault); !Advice.empty() && Code.isOpenMp())
    return Text + "\n  " + Advice.str();
  if (Fault.Kind == FaultKind::BadAddress)
    return Text + "\n  " +
           (Code.isOpenMp() ? addressAdvice : plainAddressAdvice)(Fault.Where.Kind).str();
  if (Fault.Kind == FaultKind::LdsOutOfBounds && !Code.isOpenMp())
    return Text + "\n  check the index, and the bytes of shared memory that the launch asks for";
  if (Fault.Kind == FaultKind::LdsOutOfBounds)
    return Text + "\n  check the index, or ask for more dynamic LDS with ompx_dyn_cgroup_mem or "
                  "LIBOMPTARGET_SHARED_MEMORY_SIZE";
  return Text;
}

std::string describeKernelRun(const Launch &Ended, const diagnostics::KernelReport &Report) {
  const KernelFacts &Code = *Ended.Kernel;
  std::string Text =
      formatv("{0}: finished {1}: peak stack {2} of {3} bytes", Code.Device.describe(),
              Code.Info.Name, Ended.programShareOf(Report.PeakStack), Ended.programStack());
  if (const diagnostics::Fault *Load = Report.PaddingLoad)
    Text +=
        "\n  a load returned poison, which is harmless if the compiler widened or hoisted it: " +
        std::string(Load->Summary) + Ended.sourceLines(*Load);
  return Text;
}

static std::string listLaunches(ArrayRef<Launch> InFlight,
                                function_ref<std::string(const Launch &)> Remark) {
  if (InFlight.empty())
    return "\n  no target region was in flight";
  std::string Text;
  for (const Launch &Each : InFlight.take_front(MostListedLaunches))
    Text += "\n  in flight: " + Each.Kernel->describe() + Each.kernelLine() + Remark(Each);
  if (InFlight.size() > MostListedLaunches)
    Text += formatv("\n  and {0} more in flight", InFlight.size() - MostListedLaunches);
  return Text;
}

std::string listInFlight(ArrayRef<Launch> InFlight) {
  return listLaunches(InFlight, [](const Launch &) { return std::string(); });
}

std::string listSuspects(ArrayRef<Launch> InFlight) { return listLaunches(InFlight, suspectStack); }

std::string listScratchDemands(ArrayRef<Launch> InFlight) {
  return listLaunches(InFlight, [](const Launch &Each) -> std::string {
    if (!Each.StackBytes)
      return "";
    uint64_t Lanes = Each.Scratch.Bytes / Each.StackBytes;
    const StackSetting *Setting = Each.Kernel->Setting;
    std::string Knob = Setting                   ? Setting->origin()
                       : Each.Need.isOpenEnded() ? "its stack with LIBOMPTARGET_STACK_SIZE"
                                                 : "the size of its private arrays";
    return formatv("\n  it wanted {0} of scratch: {1} bytes for each of {2} resident work-items"
                   "\n  lower {3}, or num_teams and thread_limit, or free some device memory",
                   describeSize(Each.Scratch.Bytes), Each.StackBytes, Lanes, Knob);
  });
}

std::string describeFaultReasons(uint32_t Mask) {
  constexpr std::pair<uint32_t, StringLiteral> Reasons[] = {
      {HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT, "page not present"},
      {HSA_AMD_MEMORY_FAULT_READ_ONLY, "write to a read-only page"},
      {HSA_AMD_MEMORY_FAULT_NX, "jump to a page without code"},
      {HSA_AMD_MEMORY_FAULT_HOST_ONLY, "page for the host only"},
      {HSA_AMD_MEMORY_FAULT_DRAMECC, "DRAM ECC error"},
      {HSA_AMD_MEMORY_FAULT_IMPRECISE, "address is imprecise"},
      {HSA_AMD_MEMORY_FAULT_SRAMECC, "SRAM ECC error"},
      {HSA_AMD_MEMORY_FAULT_HANG, "GPU reset after a hang"}};
  SmallVector<StringRef> Found;
  for (auto [Bit, Words] : Reasons)
    if (Mask & Bit)
      Found.push_back(Words);
  return Found.empty() ? "no reason given" : join(Found, ", ");
}

} // namespace headroom
