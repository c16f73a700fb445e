// Runs a function of one lane's values over a wave, as SIMD, under the step's lane mask.
#pragma once

#include "emulator/ops/chunk.h"
#include "emulator/ops/denormals.h"
#include "emulator/ops/host_code.h"
#include "emulator/ops/vector_binding.h"

namespace headroom::emulator {

/// Gives one source of a step, a chunk at a time. Wide says that the step uses the 64-bit order.
template <typename T, bool Wide> class LaneReader {
public:
  [[gnu::always_inline]] LaneReader(Wave &W, const Step &S, unsigned Position) {
    const Operand &Source = S.Sources[Position];
    Keep = Source.Keep;
    Flip = Source.Flip;
    if (Source.IsVector) {
      Rows = &W.Vectors[Source.Register];
      return;
    }
    Row *Spread = &W.Vectors[vreg::Broadcasts + 2 * Position];
    for (unsigned Half = 0; Half < (sizeof(T) == 8 ? 2 : 1); ++Half)
      storeWords(Spread[Half].data(), Words(W.word(Source, Half)));
    Rows = Spread;
    LaneMask = 0;
  }

  [[gnu::always_inline]] Chunk<T> read(unsigned FirstLane) const {
    Words Low = loadWords(&Rows[0][FirstLane & LaneMask]);
    if constexpr (sizeof(T) == 8) {
      Words High = loadWords(&Rows[1][FirstLane & LaneMask]);
      return __builtin_bit_cast(Chunk<T>, joinHalves(Low, withSign(High)));
    } else {
      using Narrow = Simd<std::conditional_t<sizeof(T) == 2, U16, U32>, ChunkLanes>;
      Words Ordered = withSign(Wide ? reorder(Low) : Low);
      return __builtin_bit_cast(Chunk<T>, __builtin_convertvector(Ordered, Narrow));
    }
  }

private:
  [[gnu::always_inline]] Words withSign(Words Bits) const {
    return isFloat(valueType<T>()) ? (Bits & Keep) ^ Flip : Bits;
  }

  const Row *Rows;
  /// Zero for a scalar, whose one chunk serves for all.
  unsigned LaneMask = ~0U;
  U32 Keep;
  U32 Flip;
};

template <bool Wide> class LaneReader<bool, Wide> {
public:
  [[gnu::always_inline]] LaneReader(Wave &W, const Step &S, unsigned Position)
      : Mask(Wide ? reorder(W.words(S.Sources[Position])) : W.words(S.Sources[Position])) {}

  [[gnu::always_inline]] Chunk<I32> read(unsigned FirstLane) const {
    return __builtin_bit_cast(Chunk<I32>, spreadMask(Mask >> FirstLane));
  }

private:
  U64 Mask;
};

template <> struct LaneReader<LaneId, false> {
  LaneReader(Wave &, const Step &, unsigned) {}

  [[gnu::always_inline]] Chunk<LaneId> read(unsigned FirstLane) const {
    return __builtin_bit_cast(Chunk<LaneId>, LaneNumbers + FirstLane);
  }
};

template <bool Wide> class LaneReader<Mode, Wide> {
public:
  LaneReader(Wave &W, const Step &, unsigned) : Current(W.Mode) {}

  [[gnu::always_inline]] Chunk<Mode> read(unsigned) const {
    return __builtin_bit_cast(Chunk<Mode>, Words(Current));
  }

private:
  U32 Current;
};

template <typename Function, typename Value, typename... Parameters> class LaneDriver {
public:
  [[gnu::always_inline]] static const Step *execute(Wave &W, const Step &S) {
    if ((W.Flushing & denormalModesOf(Types)) != 0) [[unlikely]]
      return executeFlushingDenormals(W, S, Types);
    open(W, S, std::index_sequence_for<Parameters...>());
    return S.next();
  }

private:
  static constexpr const Signature &Types = Shape<Function>::Types;
  static constexpr bool Wide = sizeof(Value) == 8 || ((sizeof(Parameters) == 8) || ...);

  template <size_t... Positions>
  [[gnu::always_inline]] static void open(Wave &W, const Step &S,
                                          std::index_sequence<Positions...>) {
    run(W, S, LaneReader<Parameters, Wide>(W, S, Positions)...);
  }

  [[gnu::always_inline]] static void run(Wave &W, const Step &S,
                                         LaneReader<Parameters, Wide>... Readers) {
    const U64 Active = W.mask(S.Enable);
    const bool Partial = Active != W.EveryLane;
    Row *Result = &W.Vectors[S.Result];
    U64 Flags = 0;
    // Serial code has one active lane, and so pays for one chunk.
    const unsigned End = std::bit_width(Active);
    for (unsigned First = std::countr_zero(Active) & -ChunkLanes; First < End;
         First += ChunkLanes) {
      Chunk<Value> Values;
      Flags |= apply(Values, Readers.read(First)...) << First;
      write(Values, [&](unsigned Half, Words Bits) __attribute__((always_inline)) {
        U32 *To = &Result[Half][First];
        if (Partial) [[unlikely]]
          Bits = spreadMask(Active >> First) ? Bits : loadWords(To);
        storeWords(To, Bits);
      });
    }
    if (Types.HasFlag)
      W.setMask(S.MaskResult, (Wide ? reorder(Flags) : Flags) & Active);
  }

  [[gnu::always_inline]] static U64 apply(Chunk<Value> &Values, const auto &...Sources) {
    Chunk<uint8_t> Flags;
#pragma clang loop vectorize_width(ChunkLanes) unroll(disable)
    for (unsigned Lane = 0; Lane < ChunkLanes; ++Lane) {
      Flagged<Value> Result;
      [[clang::always_inline]] Result = splitResult(Function()(Sources[Lane]...));
      Values[Lane] = Result.Value;
      Flags[Lane] = Result.Flag;
    }
    return Types.HasFlag ? gatherMask(__builtin_bit_cast(Simd<uint8_t, ChunkLanes>, Flags)) : 0;
  }

  [[gnu::always_inline]] static void write(const Chunk<Value> &Values, auto Store) {
    if constexpr (sizeof(Value) == 8) {
      auto Pairs = __builtin_bit_cast(WordPairs, Values);
      Store(0, lowHalves(Pairs));
      Store(1, highHalves(Pairs));
    } else if constexpr (!std::is_same_v<Value, NoValue>) {
      using Narrow = Simd<std::conditional_t<sizeof(Value) == 2, U16, U32>, ChunkLanes>;
      Words Bits = __builtin_convertvector(__builtin_bit_cast(Narrow, Values), Words);
      Store(0, Wide ? reorder(Bits) : Bits);
    }
  }
};

/// The table row for a vector operation.
template <typename Function> constexpr Operation vector(Function) {
  using Driver = Shape<Function>::template Apply<LaneDriver>;
  return {bindVector, ForEachHost<Driver::execute>, Shape<Function>::Types};
}

} // namespace headroom::emulator
