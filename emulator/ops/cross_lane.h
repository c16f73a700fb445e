// Reading another lane, or a register that is chosen at run time.
#pragma once

#include "emulator/builder.h"

namespace headroom::emulator {

/// If the instruction has DPP controls, makes Source the permuted value, and Enable the lanes that
/// are still to be written.
void applyDpp(Builder &B, Operand &Source, ValueType Type, uint16_t &Enable);

/// A vector instruction under s_set_gpr_idx_on. Compilers index only v_mov_b32.
void bindIndexedMove(Builder &B);

} // namespace headroom::emulator
