// The stack sizes that the user has chosen.
#pragma once

#include "support/settings.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace headroom {

/// A size for the kernels that a pattern matches.
struct StackSetting {
  /// Empty for LIBOMPTARGET_STACK_SIZE, which is for all.
  std::string Pattern{};
  uint64_t Bytes = 0;
  /// Not 0 for a size that the source declares, which has no pattern.
  unsigned Line = 0;

  /// Tries the kernel's whole name, and that of its function, or of the one around its region.
  bool matches(llvm::StringRef KernelName) const;
  /// For messages: "LIBOMPTARGET_STACK_SIZE", "HEADROOM_KERNEL_STACK's *walk*" or
  /// "HEADROOM_STACK at line 12".
  std::string origin() const;
};

/// HEADROOM_KERNEL_STACK's in their order, then LIBOMPTARGET_STACK_SIZE.
std::vector<StackSetting> readStackSettings(SettingReader &Reader);

/// The first that matches, or null.
const StackSetting *findStackSetting(llvm::ArrayRef<StackSetting> Settings,
                                     llvm::StringRef KernelName);

} // namespace headroom
