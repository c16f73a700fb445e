// Gives each step a call instruction of its own to be run from.
//
// A host predicts an indirect call well only if it always goes to the same place. Where mitigations
// for Spectre are on, as in most virtual machines, one call shared by all steps misses nearly every
// time, and that costs more than a typical step does.
#pragma once

#include "emulator/step.h"

#include <cstddef>

namespace headroom::emulator {

class CallSites {
public:
  /// Puts a step before each short run of the block's steps, which calls them one after another and
  /// goes on to the next block. Start is the block's offset, and End the one that it may fall to.
  std::vector<Step> assign(const std::vector<Step> &Steps, uint32_t Start, uint32_t End);

private:
  /// They are dealt in turn. Blocks that run together are decoded together, so they seldom share.
  size_t NextRunner = 0;
};

} // namespace headroom::emulator
