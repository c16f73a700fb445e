// One range of GPU addresses: its bytes, who may reach them, and which were asked for.
#pragma once

#include "emulator/address_space.h"
#include "include/diagnostics.h"
#include "soft_hsa/agent.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/MathExtras.h"

#include <map>
#include <memory>
#include <mutex>

namespace headroom::soft_hsa {

using emulator::Region;

/// Device memory is poisoned in chunks of this size, each when it is first reached. Memory that the
/// host reaches directly, and a block that is used again, is poisoned at once, up to this size.
inline constexpr uint64_t PoisonChunk = 64 << 10;

struct Unmap {
  uint64_t Size;
  void operator()(std::byte *Pages) const;
};
/// Zero pages that cost nothing until they are touched.
using Pages = std::unique_ptr<std::byte, Unmap>;
/// Null if the host refuses.
Pages mapPages(uint64_t Size);

/// MemoryMap's lock guards it: shared for find() and placeOf(), exclusive for any change.
class Allocation {
public:
  enum class Kind { Pool, Pinned, Code };

  Allocation(Kind Type, const Pool &Source, uint64_t Begin, uint64_t Size, std::byte *Host,
             Pages Backing);

  uint64_t end() const { return Begin + Size; }
  uint64_t pagesBegin() const { return llvm::alignDown(Begin, PageSize); }
  uint64_t pagesEnd() const { return llvm::alignTo(end(), PageSize); }
  std::byte *hostAddress(uint64_t Address) const { return Host + (Address - Begin); }

  /// Address lies within the pages. The caller will overwrite Overwritten bytes from there, which
  /// therefore need no poison.
  Region find(uint64_t Address, uint64_t Overwritten) const;

  /// Says how an access that failed stands to the nearest block.
  diagnostics::Place placeOf(uint64_t Address, uint64_t AccessSize) const;

  /// Forgets the blocks that it overlaps, among them the first one, which is the whole allocation.
  void setBlock(uint64_t BlockBegin, uint64_t BlockSize, Region::Access Rights);
  void retireBlock(uint64_t BlockBegin);
  /// Covers what an earlier block left at the start of a new one.
  void poisonAgain(uint64_t Address, uint64_t Length);

  const Kind Type;
  const Pool &Source;
  const uint64_t Begin;
  const uint64_t Size;
  std::byte *const Host;
  GpuSet Allowed;

private:
  struct Block {
    uint64_t End;
    /// None once it is freed.
    Region::Access Rights;
  };

  void keepToPoisonedChunks(Region &Found, uint64_t Address, uint64_t Overwritten) const;

  Pages Backing;
  std::map<uint64_t, Block> Blocks;
  mutable std::mutex PoisonMutex;
  /// The chunks that nothing has reached yet. Empty unless poison is lazy here.
  mutable llvm::BitVector Untouched;
};

} // namespace headroom::soft_hsa
