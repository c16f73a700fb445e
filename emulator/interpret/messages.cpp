// What a wave tells the rest of the chip or asks of it, and how it halts.
#include "emulator/interpret/builder.h"
#include "emulator/interpret/wave.h"
#include "emulator/machine/hardware_registers.h"
#include "emulator/machine/placement.h"

namespace headroom::emulator {
namespace {

enum Message : uint64_t {
  Interrupt = 1,
  /// From gfx11 on. Before, this is a message of geometry shaders.
  DeallocateVgprs = 3,
  GetRealTime = 131,
  GetShaderEngine = 135,
};

} // namespace

static const Step *interruptHost(Wave &W, const Step &S) {
  if (W.OnInterrupt != nullptr)
    W.OnInterrupt();
  return S.next();
}

static void bindMessage(Builder &B, const Operation &) {
  uint64_t Sent = B.takeOperand().Bits;
  if (Sent == Interrupt)
    B.emit(forAnyHost(interruptHost));
  else if (Sent != DeallocateVgprs || B.Into.Target.Generation < 11)
    B.refuse();
}

/// Only a debugger can let a halted wave go on, so the launch ends as it does at a trap.
static const Step *haltWave(Wave &W, const Step &S) { return W.fail(S, FaultKind::Trap); }

static void bindMessageAndHalt(Builder &B, const Operation &Row) {
  bindMessage(B, Row);
  B.emit(forAnyHost(haltWave));
}

static void bindHalt(Builder &B, const Operation &) {
  if ((B.takeOperand().Bits & 1) != 0)
    B.emit(forAnyHost(haltWave));
}

template <bool IsWide> static void bindQuestion(Builder &B, const Operation &) {
  Handler Answer = [](Wave &W, const Step &S) {
    uint64_t Value = S.Immediate == GetRealTime ? clockTicks() : Placement(W).shaderEngine();
    W.Scalars[S.Result] = Value;
    if (IsWide)
      W.setPair(S.Result, Value);
    return S.next();
  };
  Step &Added = B.emit(forAnyHost(Answer));
  Added.Result = B.takeScalarResult();
  uint64_t Asked = B.takeOperand().Bits;
  Added.Immediate = Asked;
  if (Asked != GetRealTime && !(Asked == GetShaderEngine && B.Into.Target.Generation >= 12))
    B.refuse();
}

void addMessageRows(OperationTable &T) {
  T.add("s_sendmsg", {bindMessage});
  T.add("s_sendmsghalt", {bindMessageAndHalt});
  T.add("s_sethalt", {bindHalt});
  T.add("s_sendmsg_rtn_b32", {bindQuestion<false>});
  T.add("s_sendmsg_rtn_b64", {bindQuestion<true>});
}

} // namespace headroom::emulator
