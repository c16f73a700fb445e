// Turns one record of device output into text, with the host's own printf.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdio>
#include <string>

namespace headroom::plugin {

struct OutputFiles {
  std::FILE *Standard = stdout;
  std::FILE *Error = stderr;
};

/// Record is laid out as include/output_buffer.h says, but is not trusted to be. Returns a
/// complaint about its format, or nothing; what can be printed of such a record still is.
std::string printRecord(llvm::StringRef Record, OutputFiles Files);

} // namespace headroom::plugin
