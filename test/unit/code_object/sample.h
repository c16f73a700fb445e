// Inputs/sample.c, as built for gfx90a:xnack+ and gfx1100.
#pragma once

#include "code_object/offload_images.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace headroom {

inline llvm::ArrayRef<uint8_t> sampleProgram() {
  static auto File = llvm::cantFail(errorOrToExpected(llvm::MemoryBuffer::getFile(SAMPLE_PROGRAM)));
  return llvm::arrayRefFromStringRef(File->getBuffer());
}

inline llvm::ArrayRef<uint8_t> sampleImage(llvm::StringRef Arch) {
  for (const OffloadImage &Each : llvm::cantFail(readOffloadContents(sampleProgram())).Images)
    if (Each.Arch == Arch)
      return Each.Bytes;
  return {};
}

} // namespace headroom
