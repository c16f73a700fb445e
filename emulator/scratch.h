// One wave's private memory: a stack for each lane, interleaved word by word as on hardware.
#pragma once

#include "llvm/Support/Memory.h"

#include <array>
#include <cstdint>
#include <cstring>

namespace headroom::emulator {

/// Where every wave is told that its scratch lies: the queue's base, plus the wave's offset. The
/// addresses lead nowhere, but a kernel that fails to add them up faults as it would on hardware.
inline constexpr uint64_t ScratchQueueBase = 0xa000'0000'0000;
inline constexpr uint32_t ScratchWaveOffset = 0x80'0000;
inline constexpr uint64_t ScratchWaveBase = ScratchQueueBase + ScratchWaveOffset;

/// Has room up to the cap whatever the launch asked for, so that an overflow can be measured.
/// Memory is reserved on first use, and costs only where it is touched.
class Scratch {
public:
  /// Starts afresh for a new wave. Size and Cap are bytes a lane.
  void reset(unsigned NewLaneCount, uint32_t NewSize, uint32_t NewCap);

  uint32_t size() const { return Size; }
  uint32_t cap() const { return Cap; }
  uint32_t peak() const { return Peak; }

  /// Whether these bytes, at most 16, can be used without a call to reach().
  bool isReached(uint32_t Offset, unsigned Length) const {
    return uint64_t{Offset} + Length <= Peak && Poisoned[Offset / BlockSize] &&
           Poisoned[(Offset + Length - 1) / BlockSize];
  }
  /// Raises the peak and poisons what is fresh. The bytes must lie below the cap.
  void reach(uint32_t Offset, unsigned Length);

  /// Every lane's word that holds the byte at Offset.
  uint32_t *words(uint32_t Offset) const {
    return static_cast<uint32_t *>(Storage.base()) + size_t{Offset / 4} * LaneCount;
  }

  template <typename T> T read(unsigned Lane, uint32_t Offset) const {
    T Value;
    forEachPiece(Lane, Offset, sizeof(T), [&](std::byte *Piece, size_t Position, size_t Length) {
      std::memcpy(reinterpret_cast<std::byte *>(&Value) + Position, Piece, Length);
    });
    return Value;
  }

  template <typename T> void write(unsigned Lane, uint32_t Offset, const T &Value) {
    forEachPiece(Lane, Offset, sizeof(T), [&](std::byte *Piece, size_t Position, size_t Length) {
      std::memcpy(Piece, reinterpret_cast<const std::byte *>(&Value) + Position, Length);
    });
  }

private:
  /// A lane's bytes lie together only within a word.
  [[gnu::always_inline]] void forEachPiece(unsigned Lane, uint32_t Offset, size_t Length,
                                           auto Visit) const {
    auto At = [&](uint32_t Byte) {
      return reinterpret_cast<std::byte *>(words(Byte) + Lane) + Byte % 4;
    };
    if (Length % 4 == 0 && Offset % 4 == 0)
      for (size_t Position = 0; Position < Length; Position += 4)
        Visit(At(Offset + Position), Position, 4);
    else
      for (size_t Position = 0; Position < Length; ++Position)
        Visit(At(Offset + Position), Position, 1);
  }

  /// Enough for the largest cap of any processor.
  static constexpr size_t WaveBytes = 8 << 20;
  /// The bytes of each lane that are poisoned together: one page of a wave64.
  static constexpr unsigned BlockSize = 64;

  llvm::sys::OwningMemoryBlock Storage;
  unsigned LaneCount = 0;
  uint32_t Size = 0;
  uint32_t Cap = 0;
  uint32_t Peak = 0;
  std::array<bool, WaveBytes / 32 / BlockSize> Poisoned{};
};

} // namespace headroom::emulator
