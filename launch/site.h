// The GPU that a kernel is launched on, and the image that it comes from.
#pragma once

#include "code_object/source_map.h"
#include "dynamic_hsa/agents.h"
#include "launch/settings.h"
#include "stack/analysis.h"
#include "stack/size/declaration.h"

namespace headroom {

/// What it refers to outlives every kernel.
struct LaunchSite {
  const hsa::Api &Hsa;
  const hsa::Host &Cpu;
  const hsa::Gpu &Gpu;
  const LaunchSettings &Chosen;
};

/// An image with what is read from it on demand. Any thread may use it.
struct ExaminedImage {
  explicit ExaminedImage(Image Read) : Code(std::move(Read)) {}

  const Image Code;
  const SourceMap Sources{Code};
  const StackAnalysis Stacks{Code};
  const DeclaredStacks Declared = readDeclaredStacks(Code);
};

} // namespace headroom
