// The MessagePack note in which an image describes its kernels.
#pragma once

#include "code_object/kernel_info.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace headroom {

/// Calls Visit for each kernel of the note, with the name of its descriptor's symbol.
llvm::Error readMetadata(llvm::StringRef Note,
                         llvm::function_ref<void(llvm::StringRef, const KernelMetadata &)> Visit);

} // namespace headroom
