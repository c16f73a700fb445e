// The device images of a HIP program, which clang packs in bundles, one for each source file.
#pragma once

#include "code_object/offload_images.h"

namespace headroom {

bool beginsWithBundle(llvm::ArrayRef<uint8_t> Bytes);

/// Takes one off the front of Section, with the padding that follows it, and adds its images
/// for AMD's GPUs to Images.
llvm::Error takeBundle(llvm::ArrayRef<uint8_t> &Section, std::vector<OffloadImage> &Images);

} // namespace headroom
