// How compilers keep a stack on AMD's GPUs.
#pragma once

#include "code_object/kernel_info.h"
#include "isa/operand.h"

#include <compare>

namespace headroom {

/// Stacks grow upwards from 0, and this is the first free byte.
inline constexpr isa::Registers StackPointer{isa::File::Scalar, 32};
inline constexpr isa::Registers ReturnAddress{isa::File::Scalar, 30, 2};
/// Frames are multiples of this.
inline constexpr uint32_t FrameAlignment = 16;

/// What a kernel shares with every function that it reaches.
struct Convention {
  explicit Convention(const KernelInfo &Kernel)
      : WaveSize(Kernel.waveSize()),
        UsesBuffer(Kernel.Descriptor.kernel_code_properties &
                   llvm::amdhsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER) {}

  /// What the stack pointer counts for one byte of a work-item.
  unsigned scale() const { return UsesBuffer ? WaveSize : 1; }
  auto operator<=>(const Convention &) const = default;

  unsigned WaveSize;
  /// Whether scratch is reached by buffer instructions, through s[0:3], or by scratch instructions.
  bool UsesBuffer;
};

} // namespace headroom
