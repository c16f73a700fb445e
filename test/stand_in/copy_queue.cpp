#include "test/stand_in/copy_queue.h"

#include "support/ending.h"

#include <cstring>

namespace headroom::stand_in {
namespace {

/// A packet's low byte.
enum class CopyOperation : uint8_t {
  Nothing = 0,
  Copy = 1,
  Store = 5,
  Interrupt = 6,
  Poll = 8,
  Atomic = 10,
  Timestamp = 13,
  CacheControl = 17,
};

} // namespace

std::optional<uint64_t> CopyQueue::execute(uint64_t Index) {
  // ROCr lets no packet wrap around.
  const auto *Words = reach<const uint32_t>(Given.ring_base_address + Index % Given.ring_size);
  if (!Words)
    return std::nullopt;
  auto Pair = [&](unsigned Low) { return uint64_t{Words[Low + 1]} << 32 | Words[Low]; };
  auto After = [&](unsigned WordCount, bool Succeeded = true) {
    return Succeeded ? std::optional(Index + 4 * WordCount) : std::nullopt;
  };

  constexpr uint8_t Rectangular = 4;
  uint8_t Variant = Words[0] >> 8;
  switch (static_cast<CopyOperation>(Words[0])) {
  case CopyOperation::Nothing:
    return After(1 + (Words[0] >> 16 & 0x3fff));
  case CopyOperation::Copy:
    if (Variant == Rectangular && On.Gpu.Model.Generation < 12)
      return After(13, copyRows(Words));
    if (Variant != 0)
      break;
    return After(7, copy(Pair(5), Pair(3), (Words[1] & 0x3fff'ffff) + 1));
  case CopyOperation::Store:
    return After(4, store(Pair(1), Words[3]));
  case CopyOperation::Interrupt:
    On.Interrupts.set(Words[1] & 0xfff'ffff);
    return After(2);
  case CopyOperation::Poll:
    // Without its top bit this polls a register, which is how ROCr flushes the host data path.
    return After(6, !(Words[0] >> 31) || poll(Pair(1), Words[3], Words[4]));
  case CopyOperation::Atomic:
    return After(8, add(Pair(1), Pair(3)));
  case CopyOperation::Timestamp:
    return After(3, store(Pair(1), gpuClock()));
  case CopyOperation::CacheControl:
    return After(5);
  }
  endProcess("the stand-in driver lacks the SDMA packet 0x" + llvm::Twine::utohexstr(Words[0]));
}

bool CopyQueue::copy(uint64_t To, uint64_t From, uint64_t Bytes) const {
  for (uint64_t Done = 0, Step = 0; Done < Bytes; Done += Step) {
    std::span Source = reach(From + Done, 1, /*Writes=*/false);
    std::span Target = Source.empty() ? Source : reach(To + Done, 1, /*Writes=*/true);
    if (Target.empty())
      return false;
    Step = std::min({Bytes - Done, Source.size(), Target.size()});
    std::memmove(Target.data(), Source.data(), Step);
  }
  return true;
}

/// Its offsets, pitches and width count elements, and all but the offsets are one too small.
bool CopyQueue::copyRows(const uint32_t *Words) const {
  unsigned Scale = Words[0] >> 29;
  auto Start = [&](const uint32_t *Side, uint64_t Row, uint64_t Layer) {
    uint64_t Elements = (Side[2] & 0x3fff) + ((Side[2] >> 16) + Row) * ((Side[3] >> 13) + 1) +
                        ((Side[3] & 0x7ff) + Layer) * (uint64_t{Side[4]} + 1);
    return (uint64_t{Side[1]} << 32 | Side[0]) + (Elements << Scale);
  };
  for (uint32_t Layer = 0; Layer <= (Words[12] & 0x7ff); ++Layer)
    for (uint32_t Row = 0; Row <= Words[11] >> 16; ++Row)
      if (!copy(Start(Words + 6, Row, Layer), Start(Words + 1, Row, Layer),
                uint64_t{(Words[11] & 0x3fff) + 1} << Scale))
        return false;
  return true;
}

bool CopyQueue::poll(uint64_t Address, uint32_t Wanted, uint32_t Mask) const {
  auto *Word = reach<uint32_t>(Address);
  return Word && waitUntil([&] { return (std::atomic_ref(*Word) & Mask) == Wanted; });
}

bool CopyQueue::add(uint64_t Address, uint64_t Amount) const {
  auto *Cell = reach<uint64_t>(Address);
  if (Cell)
    std::atomic_ref(*Cell).fetch_add(Amount);
  return Cell;
}

template <typename Value> bool CopyQueue::store(uint64_t Address, Value Stored) const {
  auto *Cell = reach<Value>(Address);
  if (Cell)
    std::atomic_ref(*Cell).store(Stored);
  return Cell;
}

} // namespace headroom::stand_in
