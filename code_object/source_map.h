// From an address in an image's code to its functions, files and lines.
#pragma once

#include "code_object/image.h"

#include <string>
#include <vector>

namespace headroom {

struct SourceFrame {
  /// Demangled. Code that clang outlined from a region keeps the name that clang gave it, which
  /// parseRegionName() recognizes.
  std::string Function{};
  /// As it was given to the compiler. Empty, and Line 0, without debug information.
  std::string File{};
  unsigned Line = 0;
};

/// Free to create, and any thread may call. Each lookup reads the debug information afresh, in a
/// child process, so it suits a report and not a loop.
class SourceMap {
public:
  /// Mapped must outlive this, and stay where it is.
  explicit SourceMap(const Image &Mapped) : Code(Mapped) {}

  /// The innermost function first, then those that it was inlined into. Without readable debug
  /// information there is one frame, named by the symbol table. Outside every function there is
  /// none.
  std::vector<SourceFrame> framesAt(uint64_t Address) const;

private:
  const Image &Code;
};

} // namespace headroom
