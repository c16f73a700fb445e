#include "launch/shortage_text.h"

#include "stack/size/fit.h"
#include "support/size.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom {

std::string explainScratchShortage(const Launch &Wanted, const ScratchGeometry &Gpu,
                                   const ScratchRoom &Room, uint64_t FreeMemory) {
  const KernelFacts &Code = *Wanted.Kernel;
  ScratchRequest Request{Wanted.StackBytes, Code.Info.waveSize(), Wanted.Size.Teams,
                         Wanted.Size.Threads};
  std::string Text = formatv(
      "its {0} teams x {1} threads with stacks of {2} bytes ({3}) take {4} of scratch\n  {5} {6}",
      Wanted.Size.Teams, Wanted.Size.Threads, Wanted.programStack(), Wanted.stackReason(),
      describeSize(wantedScratch(Gpu, Request).Bytes),
      Room.Bytes < FreeMemory ? "ROCm has addresses for" : "the device's free memory has room for",
      describeSize(Room.Bytes));

  SmallVector<std::string> Remedies;
  if (uint32_t Teams = mostTeamsThatFit(Request, Gpu, Room))
    Remedies.push_back((Code.isOpenMp() ? "lower num_teams to " : "lower the blocks to ") +
                       utostr(Teams));
  else if (Wanted.Size.Threads > Request.WaveSize)
    Remedies.push_back(Code.isOpenMp() ? "lower thread_limit" : "use smaller blocks");
  uint32_t Stack = largestStackThatFits(Request, Gpu, Room);
  if (Code.Setting && Stack > Wanted.Need.leastSegment())
    Remedies.push_back("lower " + Code.Setting->origin() + " to " +
                       utostr(Stack - Wanted.Need.GuardBytes));
  else if (Wanted.Need.leastSegment() > Stack)
    Remedies.push_back("move large private arrays into mapped memory");
  if (Room.Bytes >= FreeMemory)
    Remedies.push_back("free some device memory");
  return Text + "\n  " + join(Remedies, ", or ");
}

} // namespace headroom
