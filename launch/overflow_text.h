// The words for a stack that was too small, or may have been.
#pragma once

#include "include/diagnostics.h"
#include "launch/launch.h"

namespace headroom {

/// The whole report, if the guard has stopped this launch or another of the same size.
std::optional<std::string> explainGuardedOverflow(const Launch &InFlight);

/// The same from a runtime that checks stacks, and lets the kernel go on to learn its need.
std::string explainMeasuredOverflow(const Launch &Failed, const diagnostics::KernelReport &Report);

/// After some other failure: lines that point at an unguarded stack, or none.
std::string suspectStack(const Launch &InFlight);

} // namespace headroom
