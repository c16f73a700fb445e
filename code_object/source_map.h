// From an address in an image's code to its functions, files and lines.
#pragma once

#include "code_object/image.h"

#include <memory>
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

/// Free to create: debug information is first read by a lookup. Any thread may call.
class SourceMap {
public:
  /// Code must outlive this, and stay where it is.
  explicit SourceMap(const Image &Code);
  ~SourceMap();

  /// The innermost function first, then those that it was inlined into. Without debug information
  /// there is one frame, named by the symbol table, and outside every function there is none.
  std::vector<SourceFrame> framesAt(uint64_t Address) const;

private:
  struct DebugInfo;
  const Image &Code;
  std::unique_ptr<DebugInfo> Debug;
};

} // namespace headroom
