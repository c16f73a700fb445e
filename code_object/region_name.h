// Where a target region stands in the source, as clang spells it in the kernel's name.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace headroom {

struct RegionName {
  /// The function around the region, demangled.
  std::string Function;
  unsigned Line = 0;
};

/// Reads "__omp_offloading_<device>_<file>_<function>_l<line>". Other names give nothing.
std::optional<RegionName> parseRegionName(llvm::StringRef KernelName);

/// Whether it is one of those that HIP's runtime launches to copy and fill memory.
inline bool isHipsOwnKernel(llvm::StringRef Name) { return Name.starts_with("__amd_rocclr_"); }

/// Demangled, and without the ".internalized" and the like that the optimizer adds to its copies.
std::string sourceName(llvm::StringRef SymbolName);

} // namespace headroom
