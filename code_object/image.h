// A linked AMDGPU code object, checked so that its users need no bounds checks of their own.
#pragma once

#include "code_object/kernel_info.h"
#include "code_object/target_id.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace headroom {

/// A part of the image that a loader places in memory.
struct Segment {
  uint64_t Address = 0;
  /// At least Bytes.size(); the rest is zero.
  uint64_t MemorySize = 0;
  llvm::ArrayRef<uint8_t> Bytes;
  bool Writable = false;
  bool Executable = false;
};

struct Symbol {
  enum class Kind { Function, Variable, Other };

  llvm::StringRef Name;
  /// A defined function or variable lies within one segment.
  uint64_t Address = 0;
  uint64_t Size = 0;
  Kind Type = Kind::Other;
  bool Defined = true;
  bool Weak = false;
  /// HSA looks up no local symbol.
  bool Local = false;
};

/// A dynamic relocation. The bytes that it writes lie within one segment.
struct Relocation {
  uint64_t Address = 0;
  /// llvm::ELF::R_AMDGPU_RELATIVE64, ABS64, ABS32, ABS32_LO or ABS32_HI.
  uint32_t Type = 0;
  int64_t Addend = 0;
  /// Unused for RELATIVE64. It may be undefined.
  Symbol Target{};
};

/// Immutable, so any thread may use it. It points into the bytes that it was read from, which must
/// outlive it. All addresses are the image's own, and count from 0.
class Image {
public:
  /// Bytes must be 8-byte aligned. An error says what is wrong, but not in which file.
  static llvm::Expected<Image> read(llvm::ArrayRef<uint8_t> Bytes);

  /// Whether Bytes begins as an AMDGPU code object does, be the rest sound or not.
  static bool hasAmdgpuHeader(llvm::ArrayRef<uint8_t> Bytes);

  /// Reads the ELF header alone.
  static llvm::Expected<TargetId> readTarget(llvm::ArrayRef<uint8_t> Bytes);

  llvm::ArrayRef<uint8_t> bytes() const { return Bytes; }
  const TargetId &target() const { return Target; }
  /// The code object version: 4, 5 or 6.
  unsigned version() const { return Version; }

  /// In order of address, and not overlapping.
  llvm::ArrayRef<Segment> segments() const { return Segments; }
  /// Where the last segment ends. Less than 2^40.
  uint64_t memorySize() const { return Segments.back().Address + Segments.back().MemorySize; }
  llvm::ArrayRef<Relocation> relocations() const { return Relocations; }

  /// Every named symbol, local ones too unless the image was stripped.
  llvm::ArrayRef<Symbol> symbols() const { return Symbols; }
  /// A defined symbol, or null. A global one wins over a local one.
  const Symbol *findSymbol(llvm::StringRef Name) const;
  /// The function whose code holds Address, or null. It searches linearly.
  const Symbol *functionAt(uint64_t Address) const;
  /// A symbol's initial bytes, before relocation. Empty if the file has none, as for a variable
  /// that starts as zero.
  llvm::ArrayRef<uint8_t> contents(const Symbol &Wanted) const;

  llvm::ArrayRef<KernelInfo> kernels() const { return Kernels; }
  /// Name is without ".kd". Returns null if there is no such kernel.
  const KernelInfo *findKernel(llvm::StringRef Name) const;

private:
  friend class ImageReader;
  Image() = default;

  /// The segment that holds all of the range, or null.
  const Segment *segmentHolding(uint64_t Address, uint64_t Size) const;

  llvm::ArrayRef<uint8_t> Bytes;
  TargetId Target;
  unsigned Version = 0;
  std::vector<Segment> Segments;
  std::vector<Relocation> Relocations;
  std::vector<Symbol> Symbols;
  std::vector<KernelInfo> Kernels;
  llvm::DenseMap<llvm::StringRef, size_t> SymbolIndex;
  llvm::DenseMap<llvm::StringRef, size_t> KernelIndex;
};

} // namespace headroom
