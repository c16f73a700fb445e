// A wave's hardware registers, its clocks and its messages.
#include "emulator/builder.h"
#include "emulator/dispatch.h"
#include "emulator/wave.h"

#include "llvm/ADT/StringExtras.h"

#include <chrono>

using namespace llvm;

namespace headroom::emulator {
namespace {

/// The likes of hwreg(HW_REG_MODE, 4, 2).
struct HardwareField {
  StringRef Name;
  unsigned Shift = 0;
  unsigned Width = 32;

  uint32_t mask() const { return maskTrailingOnes<uint64_t>(Width) << Shift; }
};

} // namespace

static HardwareField takeHardwareField(Builder &B) {
  SmallVector<StringRef, 3> Parts;
  B.Text.takeOperand().split('(').second.rtrim(')').split(Parts, ", ");
  HardwareField Field{Parts[0]};
  if (Parts.size() == 3 &&
      !(to_integer(Parts[1], Field.Shift) && to_integer(Parts[2], Field.Width)))
    B.refuse();
  return Field;
}

/// Sources[1] is the mask of the bits to change, and Immediate their shift.
static const Step *changeMode(Wave &W, const Step &S) {
  uint32_t Mask = W.word(S.Sources[1]);
  uint32_t New = (W.Mode & ~Mask) | (W.word(S.Sources[0]) << S.Immediate & Mask);
  if ((New & ~(mode::KeepDenormals | mode::ClampNaNToZero | mode::Ieee)) != 0)
    return W.fail(S, FaultKind::UnsupportedInstruction);
  W.setMode(New);
  return S.next();
}

static void emitModeChange(Builder &B, HardwareField Field) {
  Step &Added = B.emit(forAnyHost(changeMode));
  Added.Sources = {B.takeScalar(), Operand::constant(Field.mask())};
  Added.Immediate = Field.Shift;
}

template <unsigned Shift> static void bindModeField(Builder &B, const Operation &) {
  emitModeChange(B, {.Name = {}, .Shift = Shift, .Width = 4});
}

static void bindSetRegister(Builder &B, const Operation &) {
  HardwareField Field = takeHardwareField(B);
  if (Field.Name == "HW_REG_MODE")
    emitModeChange(B, Field);
  else if (Field.Name.starts_with("HW_REG_FLAT_SCR_") && Field.Width == 32)
    B.emit("s_mov_b32", sreg::FlatScratch + (Field.Name.ends_with("HI") ? 1 : 0), {B.takeScalar()});
  else
    B.refuse();
}

/// Cycles are not modelled, so the cycle counters run with the real-time clock.
static uint64_t clockTicks() {
  using Ticks = std::chrono::duration<uint64_t, std::ratio<1, RealTimeHertz>>;
  return std::chrono::duration_cast<Ticks>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

/// Sources[0] is the mask of the bits to read, and Immediate their shift.
template <bool ReadsClock> static const Step *readField(Wave &W, const Step &S) {
  W.Scalars[S.Result] =
      ((ReadsClock ? clockTicks() : W.Mode) & W.word(S.Sources[0])) >> S.Immediate;
  return S.next();
}

static void bindGetRegister(Builder &B, const Operation &) {
  uint16_t Result = B.takeScalarResult();
  HardwareField Field = takeHardwareField(B);
  if (Field.Name != "HW_REG_MODE" && Field.Name != "HW_REG_SHADER_CYCLES")
    return B.refuse();
  Step &Added = B.emit(Field.Name == "HW_REG_MODE" ? forAnyHost(readField<false>)
                                                   : forAnyHost(readField<true>));
  Added.Result = Result;
  Added.Sources[0] = Operand::constant(Field.mask());
  Added.Immediate = Field.Shift;
}

static void bindClock(Builder &B, const Operation &) {
  Handler ReadClock = [](Wave &W, const Step &S) {
    W.setPair(S.Result, clockTicks());
    return S.next();
  };
  B.emit(forAnyHost(ReadClock)).Result = B.takeScalarResult();
  if (B.Text.operandsLeft() > 0 && B.Text.takeOperand() != "sendmsg(MSG_RTN_GET_REALTIME)")
    B.refuse();
}

static void bindMessage(Builder &B, const Operation &) {
  if (B.Text.takeOperand() != "sendmsg(MSG_DEALLOC_VGPRS)")
    B.refuse();
}

void addStateOperations(OperationTable &T) {
  T.add("s_setreg_b32 s_setreg_imm32_b32", {bindSetRegister});
  T.add("s_getreg_b32", {bindGetRegister});
  T.add("s_round_mode", {bindModeField<0>});
  T.add("s_denorm_mode", {bindModeField<4>});
  T.add("s_memtime s_memrealtime s_sendmsg_rtn_b64", {bindClock});
  T.add("s_sendmsg", {bindMessage});
}

} // namespace headroom::emulator
