// The words for a failure on a device: what happened, where, with which numbers, and what to do.
#pragma once

#include "dynamic_hsa/api.h"
#include "launch/launch.h"
#include "support/timeout.h"

#include "llvm/ADT/ArrayRef.h"

namespace headroom {

/// From the diagnostics extension's report of a refused or failed packet. Variable is a line that
/// names the memory concerned, or empty.
std::string explainKernelFailure(const Launch &Failed, const diagnostics::KernelReport &Report,
                                 llvm::StringRef Variable);

/// For LIBOMPTARGET_INFO: the peak stack use, and any load from padding, of a kernel that ended
/// well.
std::string describeKernelRun(const Launch &Ended, const diagnostics::KernelReport &Report);

// The rest need only what any HSA runtime tells, and so can name suspects but no culprit.

/// For a kernel that has outrun HEADROOM_TIMEOUT.
std::string explainTimeout(const Launch &Running, Seconds Limit);

/// Lines that list the launches, to follow a headline.
std::string listInFlight(llvm::ArrayRef<Launch> InFlight);

/// Lines that list the launches and point at dynamic stacks, to follow a headline.
std::string listSuspects(llvm::ArrayRef<Launch> InFlight);

/// Lines that say how much scratch the launches want and what to lower, to follow a headline.
std::string listScratchDemands(llvm::ArrayRef<Launch> InFlight);

/// "page not present, ...", from the reason mask of a memory fault event.
std::string describeFaultReasons(uint32_t Mask);

} // namespace headroom
