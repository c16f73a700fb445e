#include "launch/overflow_text.h"

#include "code_object/place_text.h"
#include "support/size.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom {

/// Ends in a LIBOMPTARGET_STACK_SIZE that gives the kernel at least Bytes, which is within the cap.
static std::string stackAdvice(const KernelFacts &Code, uint64_t Bytes) {
  std::string Size = spellSize(Bytes, Code.Limits.Cap);
  const StackSetting *Setting = Code.Setting;
  std::string Override;
  if (Setting && (Setting->Line || !Setting->Pattern.empty()))
    Override = formatv("raise {0} to {1}, or {2}", Setting->origin(), Size,
                       Setting->Line ? "" : "drop it and ");
  return formatv("\n  {0} allows up to {1} bytes; {2}run with LIBOMPTARGET_STACK_SIZE={3}",
                 Code.Device.Processor, Code.Limits.Cap, Override, Size);
}

static std::string noSettingWillDo(const KernelFacts &Code) {
  return formatv("\n  {0} allows up to {1} bytes, so no setting will do: look for endless "
                 "recursion, or recurse less deeply with smaller frames",
                 Code.Device.Processor, Code.Limits.Cap);
}

static std::string describeOverflow(const Launch &Failed, const std::string &Team, uint32_t Thread,
                                    const Twine &Needed, StringRef Stack) {
  const KernelFacts &Code = *Failed.Kernel;
  return formatv("stack overflow in {0}{1}, thread {2}\n  the kernel had {3} bytes a work-item "
                 "({4}) and needed {5}{6}{7}",
                 Code.describe(), Team.empty() ? "" : ", team " + Team, Thread,
                 Failed.programStack(), Failed.stackReason(), Needed, Stack, Failed.kernelLine());
}

std::optional<std::string> explainGuardedOverflow(const Launch &InFlight) {
  std::optional<Overflow> Stopped = InFlight.Guard ? InFlight.Guard->overflow() : std::nullopt;
  if (!Stopped)
    return std::nullopt;
  const KernelFacts &Code = *InFlight.Kernel;
  std::string Text = describeOverflow(InFlight, Stopped->Team ? std::to_string(*Stopped->Team) : "",
                                      Stopped->Thread, "at least " + Twine(Stopped->NeededBytes),
                                      describeStack(Code.Sources, Stopped->Address));
  if (InFlight.StackBytes == Code.Limits.Cap || Stopped->NeededBytes > Code.Limits.Cap)
    return Text + noSettingWillDo(Code);
  return Text +
         "\n  that is only a lower bound, as the guard stopped it there; with room enough, "
         "HEADROOM_SUMMARY=1 gives the need" +
         stackAdvice(Code, Code.Limits.Cap);
}

std::string explainMeasuredOverflow(const Launch &Failed, const diagnostics::KernelReport &Report) {
  const KernelFacts &Code = *Failed.Kernel;
  const diagnostics::Fault &Fault = *Report.Failure;
  bool IsPastCap = Report.StackPassedCap || Report.PeakStack > Code.Limits.Cap;
  uint32_t Peak = Failed.programShareOf(Report.PeakStack);
  std::string Text = describeOverflow(
      Failed, teamOf(Fault), Fault.WorkItem,
      Report.StackPassedCap ? "more than " + std::to_string(Code.Limits.Cap) : std::to_string(Peak),
      Failed.sourceLines(Fault));
  if (!Failed.Need.isOpenEnded())
    return Text +
           formatv("\n  {0}, so no setting will do: look for a private array that is indexed "
                   "out of bounds",
                   Failed.Need.Kind == StackKind::Fixed ? "the compiler fixed this stack"
                                                        : "its frames are proven to fit")
               .str();
  return Text + (IsPastCap ? noSettingWillDo(Code) : stackAdvice(Code, Peak));
}

std::string suspectStack(const Launch &InFlight) {
  if (!InFlight.Need.isOpenEnded() || InFlight.Guard)
    return "";
  std::string Text = "\n  its stack is dynamic, and may have overflowed";
  uint64_t Cap = InFlight.Kernel->Limits.Cap;
  if (InFlight.StackBytes == Cap)
    return Text + "; it is at the cap, so no setting gives more";
  uint64_t Larger = std::max<uint64_t>(4 * uint64_t{InFlight.StackBytes}, LeastDefaultRoom);
  return Text + stackAdvice(*InFlight.Kernel, std::min(Larger, Cap));
}

} // namespace headroom
