// Spreads one kernel or copy over the cores.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>

namespace headroom::soft_hsa {

/// Runs Work on this thread and on up to Width - 1 helpers, and returns when all have returned.
/// Work must return only when nothing is left for a latecomer to do. Any thread may call; callers
/// share one helper for each core but one.
void shareWork(uint64_t Width, llvm::function_ref<void()> Work);

} // namespace headroom::soft_hsa
