// Turns a vector instruction, in any encoding of any generation, into steps around its operation.
#pragma once

#include "emulator/operation.h"

#include <string>

namespace headroom::emulator {

/// The row behind a mnemonic that only varies another: v_cmpx, v_dual, v_pk and scalar floats.
std::string vectorRowName(llvm::StringRef Mnemonic);

void bindVector(Builder &B, const Operation &Row);
/// VOPD: two instructions that both read before either writes. B holds the first.
void bindDual(Builder &B, llvm::StringRef SecondText);

/// The operation once for each half of its operands.
void bindPacked(Builder &B, const Operation &Row);
void bindPackedMove(Builder &B, const Operation &Row);
/// v_fma_mix: an f32 operation, any of whose operands may be an f16.
void bindMixed(Builder &B, const Operation &Row);

} // namespace headroom::emulator
