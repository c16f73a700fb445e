// What `headroom inspect` finds in a file.
#pragma once

#include "code_object/source_map.h"
#include "tools/occupancy.h"
#include "tools/stack_reasons.h"

#include "llvm/Support/MemoryBuffer.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace headroom::tools {

struct InspectedKernel {
  KernelInfo Info;
  SourceFrame Source;
  llvm::StringRef Mode;
  /// Unset for a processor that is not known.
  std::optional<Occupancy> Resident;
  uint32_t StackCap = 0;
  /// From HEADROOM_STACK.
  std::optional<uint64_t> DeclaredStack;
  /// Empty unless the code shows why the stack is dynamic.
  std::vector<StackReason> Reasons;
  /// As in KernelStack.
  std::optional<uint32_t> Bound;
  std::vector<std::string> DeepestChain;
  std::string WhyUnbounded;
  /// The guard's own, if it has one.
  std::optional<uint32_t> GuardBytes;
  std::string WhyUnguarded;
};

struct InspectedImage {
  TargetId Target;
  unsigned Version = 0;
  /// Unset if the software GPU does not model the processor.
  std::optional<std::set<std::string>> UnsupportedInstructions;
  std::vector<InspectedKernel> Kernels;
  /// As in OffloadImage.
  std::shared_ptr<llvm::MemoryBuffer> Unpacked{};
};

/// File is a program, shared library or code object, and the result points into it. A file without
/// an AMDGPU image is an error.
llvm::Expected<std::vector<InspectedImage>> inspect(llvm::ArrayRef<uint8_t> File);

} // namespace headroom::tools
