// Where HIP is, in the words that clang needs.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace headroom::tools {

/// Release is such as "clang-19". The error lists where it has looked.
llvm::Expected<std::vector<std::string>> findHipFlags(llvm::StringRef Release);

} // namespace headroom::tools
