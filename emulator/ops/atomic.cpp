// Atomics. Each is a function from the old value in memory, and the lane's data, to the new value.
#include "emulator/ops/addressing.h"
#include "emulator/ops/float_math.h"
#include "emulator/ops/integer_math.h"
#include "emulator/ops/memory_binding.h"

#include "llvm/Support/MathExtras.h"

#include <atomic>

namespace headroom::emulator {
namespace {

template <typename Function, typename T, typename... Parameters> class AtomicDriver {
public:
  static const Step *execute(Wave &W, const Step &S) {
    W.Polled = true;
    return forEachSpace(W, S, [&](auto Memory, const LaneAddresses &Addresses, U64 Active) {
      for (; Active != 0 && W.Status != Wave::State::Failed; Active &= Active - 1) {
        unsigned Lane = std::countr_zero(Active);
        U64 Address = Addresses[Lane];
        if (Address % sizeof(T) != 0)
          W.fail(S, {FaultKind::MisalignedAtomic, Lane, AccessKind::Atomic, Address, sizeof(T)});
        else
          update(W, S, Memory, Lane, Address);
      }
    });
  }

private:
  using Bits = std::conditional_t<sizeof(T) == 8, U64, U32>;

  static T readLane(const Wave &W, const Operand &Source, unsigned Lane) {
    U64 High = sizeof(T) == 8 ? W.lane(Source.skip(1), Lane) : 0;
    return std::bit_cast<T>(static_cast<Bits>(High << 32 | W.lane(Source, Lane)));
  }

  static Bits combine(const Wave &W, const Step &S, unsigned Lane, Bits Old) {
    T Data = readLane(W, S.Sources[2], Lane);
    if constexpr (sizeof...(Parameters) == 2)
      return std::bit_cast<Bits>(Function()(std::bit_cast<T>(Old), Data));
    else
      return std::bit_cast<Bits>(
          Function()(std::bit_cast<T>(Old), Data, readLane(W, S.Sources[3], Lane)));
  }

  static void giveBack(Wave &W, const Step &S, unsigned Lane, U64 Old) {
    for (unsigned Half = 0; Half < sizeof(T) / 4; ++Half)
      W.Vectors[S.Result + Half][Lane] = Old >> 32 * Half;
  }

  template <typename Linear>
  static void update(Wave &W, const Step &S, Linear, unsigned Lane, U64 Address) {
    Address = Linear::normalize(Address);
    Window Open = Linear::windowAt(W, S, Address, AccessKind::Atomic);
    Wave::Mistake Outside{Linear::OutOfBounds, Lane, AccessKind::Atomic, Address, sizeof(T)};
    if (!Open.holds(Address, 1)) {
      W.fail(S, Outside);
      return;
    }
    // An atomic on a char or a short works on the whole word, whose end may be past the variable's.
    // Those bytes read as poison, and must stay as they are.
    U64 Owned = std::min<U64>(Open.Begin + Open.Size - Address, sizeof(T));
    Bits Beyond = ~llvm::maskTrailingOnes<Bits>(8 * Owned);
    Bits Poison = static_cast<Bits>(U64{PoisonWord} << 32 | PoisonWord) & Beyond;

    std::atomic_ref Cell(*reinterpret_cast<Bits *>(Open.at(Address)));
    for (Bits Stored = Cell.load();;) {
      Bits Old = (Stored & ~Beyond) | Poison;
      Bits Changed = Old ^ combine(W, S, Lane, Old);
      if ((Changed & Beyond) != 0) {
        W.fail(S, Outside);
        return;
      }
      // Most lanes of a contended compare-and-swap change nothing, and need not take the cache
      // line.
      if (Changed == 0 || Cell.compare_exchange_weak(Stored, Stored ^ Changed))
        return giveBack(W, S, Lane, Old);
    }
  }

  static void update(Wave &W, const Step &S, ScratchSpace, unsigned Lane, U64 Offset) {
    if (!ScratchSpace::prepare(W, S, Lane, Offset, sizeof(T), AccessKind::Atomic))
      return;
    auto Old = W.Stack.read<Bits>(Lane, Offset);
    W.Stack.write(Lane, Offset, combine(W, S, Lane, Old));
    giveBack(W, S, Lane, Old);
  }
};

} // namespace

template <typename Function> static Operation atomic(Function) {
  Handler Execute = Shape<Function>::template Apply<AtomicDriver>::execute;
  constexpr const Signature &Types = Shape<Function>::Types;
  return {bindAtomic, forAnyHost(Execute), Types, bitsOf(Types.Result) / 32};
}

template <typename T> static T exchange(T, T Data) { return Data; }
template <typename T> static T swapIfEqual(T Old, T New, T Expected) {
  return Old == Expected ? New : Old;
}
template <typename T> static T ifEqualSwap(T Old, T Expected, T New) {
  return swapIfEqual(Old, New, Expected);
}
template <typename T> static T incrementUpTo(T Old, T Limit) { return Old >= Limit ? 0 : Old + 1; }
template <typename T> static T decrementFrom(T Old, T Limit) {
  return Old == 0 || Old > Limit ? Limit : Old - 1;
}
template <typename T> static T clearThenSet(T Old, T Clear, T Set) { return (Old & ~Clear) | Set; }
template <typename F, bool Largest> static F extremeFloat(F Old, F Data) {
  return extreme<F, Largest>(Old, Data, Mode());
}

static U32 addPackedHalves(U32 Old, U32 Data) {
  auto Sum = [&](unsigned Shift) {
    return toBits(add(fromBits<F16>(Old >> Shift), fromBits<F16>(Data >> Shift)));
  };
  return packHalves(Sum(0), Sum(16));
}

// clang-format off
void addAtomicOperations(OperationTable &T) {
  T.add("*_swap *_swap_b32 *_wrxchg_b32 *_storexchg_b32", atomic(Fn<exchange<U32>>));
  T.add("*_swap_x2 *_swap_b64 *_wrxchg_b64 *_storexchg_b64", atomic(Fn<exchange<U64>>));
  T.add("*_cmpswap *_cmpswap_b32 *_cmpstore_b32", atomic(Fn<swapIfEqual<U32>>));
  T.add("*_cmpswap_x2 *_cmpswap_b64 *_cmpstore_b64", atomic(Fn<swapIfEqual<U64>>));
  T.add("*_cmpst_b32", atomic(Fn<ifEqualSwap<U32>>));
  T.add("*_cmpst_b64", atomic(Fn<ifEqualSwap<U64>>));

  T.add("*_add *_add_u32", atomic(Fn<add<U32>>));
  T.add("*_add_x2 *_add_u64", atomic(Fn<add<U64>>));
  T.add("*_sub *_sub_u32", atomic(Fn<subtract<U32>>));
  T.add("*_sub_x2 *_sub_u64", atomic(Fn<subtract<U64>>));
  T.add("*_rsub_u32", atomic(Fn<subtractReversed<U32>>));
  T.add("*_rsub_u64", atomic(Fn<subtractReversed<U64>>));
  T.add("*_csub *_csub_u32", atomic([](U32 Old, U32 Data) { return Old - smaller(Old, Data); }));
  T.add("*_inc *_inc_u32", atomic(Fn<incrementUpTo<U32>>));
  T.add("*_inc_x2 *_inc_u64", atomic(Fn<incrementUpTo<U64>>));
  T.add("*_dec *_dec_u32", atomic(Fn<decrementFrom<U32>>));
  T.add("*_dec_x2 *_dec_u64", atomic(Fn<decrementFrom<U64>>));

  T.add("*_smin *_min_i32", atomic(Fn<smaller<I32>>));
  T.add("*_smin_x2 *_min_i64", atomic(Fn<smaller<I64>>));
  T.add("*_umin *_min_u32", atomic(Fn<smaller<U32>>));
  T.add("*_umin_x2 *_min_u64", atomic(Fn<smaller<U64>>));
  T.add("*_smax *_max_i32", atomic(Fn<larger<I32>>));
  T.add("*_smax_x2 *_max_i64", atomic(Fn<larger<I64>>));
  T.add("*_umax *_max_u32", atomic(Fn<larger<U32>>));
  T.add("*_umax_x2 *_max_u64", atomic(Fn<larger<U64>>));

  T.add("*_and *_and_b32", atomic(Fn<bitAnd<U32>>));
  T.add("*_and_x2 *_and_b64", atomic(Fn<bitAnd<U64>>));
  T.add("*_or *_or_b32", atomic(Fn<bitOr<U32>>));
  T.add("*_or_x2 *_or_b64", atomic(Fn<bitOr<U64>>));
  T.add("*_xor *_xor_b32", atomic(Fn<bitXor<U32>>));
  T.add("*_xor_x2 *_xor_b64", atomic(Fn<bitXor<U64>>));
  T.add("*_mskor_b32", atomic(Fn<clearThenSet<U32>>));
  T.add("*_mskor_b64", atomic(Fn<clearThenSet<U64>>));

  T.add("*_add_f32", atomic(Fn<add<F32>>));
  T.add("*_add_f64", atomic(Fn<add<F64>>));
  T.add("*_pk_add_f16", atomic(Fn<addPackedHalves>));
  T.add("*_fmin *_min_f32", atomic(Fn<extremeFloat<F32, false>>));
  T.add("*_fmin_x2 *_min_f64", atomic(Fn<extremeFloat<F64, false>>));
  T.add("*_fmax *_max_f32", atomic(Fn<extremeFloat<F32, true>>));
  T.add("*_fmax_x2 *_max_f64", atomic(Fn<extremeFloat<F64, true>>));
}
// clang-format on

} // namespace headroom::emulator
