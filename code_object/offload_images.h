// The device images that clang embeds in a host program, shared library or object file.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <string>
#include <vector>

namespace headroom {

struct OffloadImage {
  /// Such as "amdgcn-amd-amdhsa" and "gfx90a:xnack+". Images for other vendors are listed too. The
  /// linker may leave Arch empty: Image::readTarget() has the last word.
  llvm::StringRef Triple;
  llvm::StringRef Arch;
  /// 8-byte aligned if the file is. A code object, or bitcode that is yet to be linked.
  llvm::ArrayRef<uint8_t> Bytes;
  /// What those point into, if the file has them compressed.
  std::shared_ptr<llvm::MemoryBuffer> Unpacked{};
};

struct OffloadContents {
  std::vector<OffloadImage> Images;
  /// HIP's images, for takeBundle(). A library may have gigabytes of them.
  llvm::ArrayRef<uint8_t> Bundles;
  /// From "omp requires unified_shared_memory".
  bool RequiresUnifiedMemory = false;
};

/// The result points into File, which must be 8-byte aligned. A sound ELF file that does not
/// offload has no images.
llvm::Expected<OffloadContents> readOffloadContents(llvm::ArrayRef<uint8_t> File);

struct LoadedObject {
  std::string Path;
  /// Points into the loaded object, at the very bytes that libomptarget offers to plugins.
  OffloadContents Contents;
};

/// The objects of this process that have images or bundles, in load order: the program comes first.
/// Each object's section table is read from its file; one whose file cannot be read is left out.
std::vector<LoadedObject> findLoadedOffloadObjects();

} // namespace headroom
