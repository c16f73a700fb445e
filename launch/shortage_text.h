// The words for a launch whose stacks do not fit into scratch.
#pragma once

#include "launch/launch.h"

namespace headroom {

/// Why a launch's stacks cannot be had, with the limit and what would fit. It does not name the
/// kernel.
std::string explainScratchShortage(const Launch &Wanted, const ScratchGeometry &Gpu,
                                   const ScratchRoom &Room, uint64_t FreeMemory);

} // namespace headroom
