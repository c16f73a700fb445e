// Kernels and places in their code, as the user wrote them.
#pragma once

#include "code_object/source_map.h"

namespace headroom {

/// Its function is the one around a target region, or else the kernel itself, demangled, with
/// the line of its first instruction.
SourceFrame locateKernel(const SourceMap &Sources, const KernelInfo &Kernel);

/// "the target region at tree.c:41 (main)" or "the kernel walk(int) at tree.hip:8", or as near to
/// that as the image can tell.
std::string describeKernel(const SourceMap &Sources, const KernelInfo &Kernel);

/// Addresses are the image's: an instruction's, and then those of the calls that led to it. Code
/// that clang outlined from a region is named "the region".
std::vector<StackFrame> readStack(const SourceMap &Sources, llvm::ArrayRef<uint64_t> Addresses);

/// A line for each of those frames, with advice if the image has no lines.
std::string describeStack(const SourceMap &Sources, llvm::ArrayRef<uint64_t> Addresses,
                          llvm::StringRef Indent = "  ");

} // namespace headroom
