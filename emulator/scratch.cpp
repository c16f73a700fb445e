#include "emulator/scratch.h"

#include "emulator/address_space.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <sys/mman.h>
#include <utility>

using namespace llvm;

namespace headroom::emulator {

static sys::OwningMemoryBlock reserveScratch(size_t Bytes) {
  std::error_code Problem;
  sys::MemoryBlock Block = sys::Memory::allocateMappedMemory(
      Bytes, nullptr, sys::Memory::MF_READ | sys::Memory::MF_WRITE, Problem);
  if (Problem)
    report_fatal_error("headroom: no address space is left for a wave's stack; raise 'ulimit -v'",
                       /*gen_crash_diag=*/false);
  // One huge page would make a stack of a few bytes cost 2 MiB.
  madvise(Block.base(), Bytes, MADV_NOHUGEPAGE);
  return sys::OwningMemoryBlock(Block);
}

void Scratch::reset(unsigned NewLaneCount, uint32_t NewSize, uint32_t NewCap) {
  std::fill_n(Poisoned.begin(), divideCeil(Peak, BlockSize), false);
  LaneCount = NewLaneCount;
  Size = NewSize;
  Cap = NewCap;
  Peak = 0;
}

void Scratch::reach(uint32_t Offset, unsigned Length) {
  if (Storage.base() == nullptr)
    Storage = reserveScratch(WaveBytes);
  Peak = std::max(Peak, Offset + Length);
  for (uint32_t Block : {Offset / BlockSize, (Offset + Length - 1) / BlockSize})
    if (!std::exchange(Poisoned[Block], true))
      std::fill_n(words(Block * BlockSize), BlockSize / 4 * LaneCount, PoisonWord);
}

} // namespace headroom::emulator
