// Two mistakes of host code that fail on hardware, and that would otherwise fail here in silence.
#pragma once

namespace headroom::soft_hsa {

/// From now on, a crash from touching device memory is explained before it ends the process, unless
/// the program handles crashes itself. Later calls do nothing.
void watchForHostMistakes();

/// Ends the process if it was forked since. It has none of our threads, so work would never run.
void refuseAfterFork();

} // namespace headroom::soft_hsa
