// One launch of a kernel, as messages and the trace describe it.
#pragma once

#include "plugin/rules/grid.h"

#include <string>

namespace headroom::plugin {

class Kernel;

struct Launch {
  const Kernel *Code = nullptr;
  Grid Size{};
  uint32_t LdsBytes = 0;
  /// For each work-item.
  uint32_t StackBytes = 0;

  /// "4 teams x 256 threads, SPMD mode, LDS 312 bytes, stack 0 bytes (fixed by the compiler)"
  std::string describe() const;
};

} // namespace headroom::plugin
