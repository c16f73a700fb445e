// Sixteen lanes at once: the unit in which the host's vector instructions work on registers.
#pragma once

#include "emulator/ops/types.h"
#include "emulator/wave.h"

#include <cstring>

namespace headroom::emulator {

inline constexpr unsigned ChunkLanes = 16;

template <typename T, unsigned Count> using Simd = T __attribute__((ext_vector_type(Count)));
using Words = Simd<U32, ChunkLanes>;

/// Lanes as plain values, for a loop that the compiler vectorizes.
template <typename T> using Chunk = std::array<T, ChunkLanes>;

inline constexpr Words LaneNumbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

[[gnu::always_inline]] inline Words loadWords(const void *From) {
  Words Loaded;
  std::memcpy(&Loaded, From, sizeof(Words));
  return Loaded;
}

[[gnu::always_inline]] inline void storeWords(void *To, Words Value) {
  std::memcpy(To, &Value, sizeof(Words));
}

/// All ones in the lanes whose bit is set among Mask's lowest sixteen.
[[gnu::always_inline]] inline auto spreadMask(U64 Mask) {
  return (Words(static_cast<U32>(Mask)) & Words(1) << LaneNumbers) != 0;
}

/// The reverse, from lanes that are zero or not.
template <typename Lanes> [[gnu::always_inline]] inline U64 gatherMask(Lanes Flags) {
  return std::bit_cast<U16>(__builtin_convertvector(Flags, Simd<bool, ChunkLanes>));
}

/// Writes the lanes of From that Active selects.
[[gnu::always_inline]] inline void copyLanes(U32 *To, const U32 *From, U64 Active) {
  for (; Active != 0; Active >>= ChunkLanes, To += ChunkLanes, From += ChunkLanes)
    storeWords(To, spreadMask(Active) ? loadWords(From) : loadWords(To));
}

[[gnu::always_inline]] inline void fillLanes(U32 *To, U32 Value, U64 Active) {
  for (; Active != 0; Active >>= ChunkLanes, To += ChunkLanes)
    storeWords(To, spreadMask(Active) ? Words(Value) : loadWords(To));
}

// A 64-bit value lies in two registers. AVX2 joins and parts them in one instruction only if lanes
// 2 and 3 of every eight trade places with 4 and 5, so operations on 64 bits work in that order.

/// Goes to that order, or back.
[[gnu::always_inline]] inline Words reorder(Words Value) {
  return __builtin_shufflevector(Value, Value, 0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14,
                                 15);
}

[[gnu::always_inline]] inline U64 reorder(U64 Mask) {
  U64 Differing = (Mask ^ Mask >> 2) & 0x0c0c0c0c0c0c0c0c;
  return Mask ^ Differing ^ Differing << 2;
}

using WordPairs = Simd<U32, 2 * ChunkLanes>;

[[gnu::always_inline]] inline WordPairs joinHalves(Words Low, Words High) {
  return __builtin_shufflevector(Low, High, 0, 16, 1, 17, 4, 20, 5, 21, 2, 18, 3, 19, 6, 22, 7, 23,
                                 8, 24, 9, 25, 12, 28, 13, 29, 10, 26, 11, 27, 14, 30, 15, 31);
}

[[gnu::always_inline]] inline Words lowHalves(WordPairs Pairs) { return reorder(Pairs.even); }
[[gnu::always_inline]] inline Words highHalves(WordPairs Pairs) { return reorder(Pairs.odd); }

} // namespace headroom::emulator
