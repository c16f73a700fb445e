// What `headroom inspect` finds in a file.
#pragma once

#include "code_object/image.h"
#include "code_object/region_name.h"
#include "tools/call_graph.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace headroom::tools {

struct InspectedKernel {
  KernelInfo Info;
  std::optional<RegionName> Region;
  llvm::StringRef Mode;
  uint32_t StackCap = 0;
  /// Empty unless the stack is dynamic and the code shows why.
  std::vector<StackReason> Reasons;
};

struct InspectedImage {
  TargetId Target;
  unsigned Version = 0;
  /// Unset if the software GPU does not model the processor.
  std::optional<std::set<std::string>> UnsupportedInstructions;
  std::vector<InspectedKernel> Kernels;
};

/// File is a program, shared library or code object, and the result points into it. A file without
/// an AMDGPU image is an error.
llvm::Expected<std::vector<InspectedImage>> inspect(llvm::ArrayRef<uint8_t> File);

} // namespace headroom::tools
