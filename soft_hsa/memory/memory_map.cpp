// The changes to the map. What it answers is in memory_lookup.cpp.
#include "soft_hsa/memory/memory_map.h"

#include "support/address_ranges.h"

#include "llvm/Support/Alignment.h"

#include <cstring>
#include <sys/mman.h>

namespace headroom::soft_hsa {

/// An overrun shorter than this never lands in another allocation of device memory.
static constexpr uint64_t GuardSize = 16 << 20;
/// A GPU's allocations of this size or more are aligned to it. The device's free() relies on that.
static constexpr uint64_t FragmentSize = 2 << 20;
static constexpr size_t RememberedFrees = 4096;

uint64_t MemoryMap::claimAddresses(Zone &From, uint64_t Size) {
  uint64_t Span = llvm::alignTo(Size, PageSize) + GuardSize;
  while (true) {
    if (From.Next + GuardSize + FragmentSize + Span > From.End)
      From.Next = From.Begin;
    uint64_t Start = llvm::alignTo(From.Next + GuardSize, Size < FragmentSize ? 1 : FragmentSize);
    auto InTheWay = lastOverlapping(Allocations, From.Next, Start + Span, &Allocation::pagesEnd);
    if (InTheWay == Allocations.end()) {
      From.Next = Start + Span - GuardSize;
      return Start;
    }
    From.Next = InTheWay->second->pagesEnd();
  }
}

Allocation *MemoryMap::insert(std::unique_ptr<Allocation> Fresh) {
  uint64_t Key = Fresh->pagesBegin();
  return (Allocations[Key] = std::move(Fresh)).get();
}

Allocation *MemoryMap::createOwned(Allocation::Kind Type, const Pool &Source, uint64_t Size) {
  uint64_t Rounded = llvm::alignTo(Size, PageSize);
  uint64_t &InUse = BytesInUse[Source.Owner];
  if (InUse + Rounded > Source.Size)
    return nullptr;
  bool IsCode = Type == Allocation::Kind::Code;
  bool HostReachesIt = !IsCode && (!Source.Owner->isGpu() || Source.Owner->hasXnack());
  // The spare page keeps neighbours apart where they have the host's addresses.
  bool IsFragmented = HostReachesIt && Source.Owner->isGpu() && Size >= FragmentSize;
  llvm::Align Alignment(IsFragmented ? FragmentSize : PageSize);
  Pages Backing = mapPages(Rounded + (HostReachesIt ? Alignment.value() : 0), HostReachesIt);
  if (!Backing)
    return nullptr;

  InUse += Rounded;
  auto *Host = reinterpret_cast<std::byte *>(llvm::alignAddr(Backing.get(), Alignment));
  Zone &Home = !IsCode                               ? DataZone
               : Source.Owner->Model->has(ExtendsPc) ? CanonicalCodeZone
                                                     : CodeZone;
  uint64_t Address = HostReachesIt ? reinterpret_cast<uint64_t>(Host) : claimAddresses(Home, Size);
  return insert(
      std::make_unique<Allocation>(Type, Source, Address, Size, Host, std::move(Backing)));
}

hsa_status_t MemoryMap::allocate(const Pool &Source, uint64_t Size, uint64_t &Address) {
  if (Source.Segment != HSA_AMD_SEGMENT_GLOBAL || Size > Source.Size)
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  std::unique_lock Lock(Mutex);
  Allocation *Fresh = createOwned(Allocation::Kind::Pool, Source, Size);
  if (!Fresh)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  Address = Fresh->Begin;
  Lock.unlock();
  if (Known && Address >= FirstGpuOnlyAddress)
    Known->addDeviceMemory(Address, Size);
  return HSA_STATUS_SUCCESS;
}

const Allocation *MemoryMap::allocateImage(const Agent &Gpu, const Image &Code) {
  std::unique_lock Lock(Mutex);
  Allocation *Fresh = createOwned(Allocation::Kind::Code, Gpu.mainPool(), Code.memorySize());
  if (!Fresh)
    return nullptr;
  for (const Segment &Each : Code.segments()) {
    std::memcpy(Fresh->Host + Each.Address, Each.Bytes.data(), Each.Bytes.size());
    Fresh->setBlock(Fresh->Begin + Each.Address, Each.MemorySize,
                    Each.Writable ? Region::Access::ReadWrite : Region::Access::ReadOnly);
  }
  return Fresh;
}

void MemoryMap::remove(Allocation &Victim) {
  RecentlyFreed.push_front({diagnostics::AddressKind::Freed, Victim.Begin, Victim.Size});
  if (RecentlyFreed.size() > RememberedFrees)
    RecentlyFreed.pop_back();
  auto Node = Allocations.extract(Victim.pagesBegin());
  Invalidate();

  std::lock_guard Lock(UseMutex);
  if (Uses.empty())
    return;
  // A long kernel must not keep the memory of all that is freed beside it.
  if (Victim.Type == Allocation::Kind::Pool)
    madvise(Victim.Host, Victim.Size, MADV_DONTNEED);
  Graveyard.push_back(std::move(Node.mapped()));
  ++Buried;
}

hsa_status_t MemoryMap::free(uint64_t Address, Allocation::Kind Expected) {
  std::unique_lock Lock(Mutex);
  Allocation *Found = holding(Address);
  if (!Found || Found->Begin != Address || Found->Type != Expected)
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  BytesInUse[Found->Source.Owner] -= Found->pagesEnd() - Address;
  uint64_t Size = Found->Size;
  remove(*Found);
  Lock.unlock();
  if (Known)
    Known->removeMemory(Address, Size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t MemoryMap::allow(uint64_t Address, GpuSet Gpus) {
  std::unique_lock Lock(Mutex);
  Allocation *Found = holding(Address);
  if (!Found || Found->Begin != Address || Found->Type != Allocation::Kind::Pool)
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  const Agent &Owner = *Found->Source.Owner;
  if (!Owner.AdmitsPeers && Gpus & ~Owner.bit())
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  Found->Allowed = Gpus | Owner.bit();
  Invalidate();
  return HSA_STATUS_SUCCESS;
}

bool MemoryMap::charge(const Agent &Gpu, uint64_t Bytes) {
  std::unique_lock Lock(Mutex);
  uint64_t &InUse = BytesInUse[&Gpu];
  if (Bytes > Gpu.mainPool().Size - InUse)
    return false;
  InUse += Bytes;
  return true;
}

void MemoryMap::refund(const Agent &Gpu, uint64_t Bytes) {
  std::unique_lock Lock(Mutex);
  assert(BytesInUse[&Gpu] >= Bytes && "only what was charged is refunded");
  BytesInUse[&Gpu] -= Bytes;
}

hsa_status_t MemoryMap::pin(const Agent &Cpu, void *Host, uint64_t Size, GpuSet Gpus,
                            uint64_t &Address) {
  auto HostAddress = reinterpret_cast<uint64_t>(Host);
  uint64_t InPage = HostAddress % PageSize;
  // msync does nothing here but fail where pages are missing.
  if (Size > Cpu.mainPool().Size ||
      msync(static_cast<char *>(Host) - InPage, InPage + Size, MS_ASYNC) != 0)
    return HSA_STATUS_ERROR;

  std::unique_lock Lock(Mutex);
  Pin &Entry = Pins[HostAddress];
  ++Entry.Count;
  LargestPin = std::max(LargestPin, Size);
  auto Alias = llvm::find_if(Entry.Aliases, [&](Allocation *Each) { return Each->Size == Size; });
  if (Alias == Entry.Aliases.end()) {
    uint64_t Begin = claimAddresses(DataZone, InPage + Size) + InPage;
    Alias = Entry.Aliases.insert(
        Alias, insert(std::make_unique<Allocation>(Allocation::Kind::Pinned, Cpu.mainPool(), Begin,
                                                   Size, static_cast<std::byte *>(Host), Pages())));
  }
  (*Alias)->Allowed |= Gpus;
  Address = (*Alias)->Begin;
  return HSA_STATUS_SUCCESS;
}

void MemoryMap::unpin(void *Host) {
  std::unique_lock Lock(Mutex);
  auto Found = Pins.find(reinterpret_cast<uint64_t>(Host));
  if (Found == Pins.end() || --Found->second.Count > 0)
    return;
  for (Allocation *Alias : Found->second.Aliases)
    remove(*Alias);
  Pins.erase(Found);
}

void MemoryMap::declareBlock(uint64_t Address, uint64_t Size, uint64_t Whole) {
  std::unique_lock Lock(Mutex);
  Allocation *Found = holding(Address);
  if (!Found || Found->Type != Allocation::Kind::Pool || Size == 0 || Address + Size > Found->end())
    return;
  Found->declareBlock(Address, Size, Whole);
  Invalidate();
  Lock.unlock();
  if (Known)
    Known->renew(Address, Size);
}

void MemoryMap::retireBlock(uint64_t Address) {
  std::unique_lock Lock(Mutex);
  if (Allocation *Found = holding(Address))
    Found->retireBlock(Address);
  Invalidate();
}

void MemoryMap::forgetHostMappings() {
  HostMemory.forget();
  Invalidate();
}

MemoryMap::Use::Use(MemoryMap &Memory) : Memory(Memory) {
  std::lock_guard Lock(Memory.UseMutex);
  Entry = Memory.Uses.insert(Memory.Buried);
}

MemoryMap::Use::~Use() {
  std::lock_guard Lock(Memory.UseMutex);
  Memory.Uses.erase(Entry);
  uint64_t StillVisible = Memory.Uses.empty() ? 0 : Memory.Buried - *Memory.Uses.begin();
  while (Memory.Graveyard.size() > StillVisible)
    Memory.Graveyard.pop_front();
}

} // namespace headroom::soft_hsa
