// Flushing denormals to zero, for kernels whose mode asks for it. Operations never see the mode.
#pragma once

#include "emulator/operation.h"

namespace headroom::emulator {

constexpr uint32_t keepInputsBit(ValueType Type) {
  if (!isFloat(Type))
    return 0;
  return Type == ValueType::Float ? mode::KeepInputs32 : mode::KeepInputs64;
}

constexpr uint32_t keepResultsBit(ValueType Type) { return keepInputsBit(Type) << 1; }

/// The mode bits that matter to an operation.
constexpr uint32_t denormalModesOf(const Signature &Types) {
  uint32_t Modes = keepResultsBit(Types.Result);
  for (ValueType Source : Types.Sources)
    Modes |= keepInputsBit(Source);
  return Modes;
}

/// Runs the step on flushed copies of its sources, and flushes its result.
const Step *executeFlushingDenormals(Wave &W, const Step &S);

} // namespace headroom::emulator
