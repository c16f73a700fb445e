#include "plugin/pinned_memory.h"

#include "plugin/report.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom::plugin {

Expected<void *> PinnedMemory::pin(const void *Address, uint64_t Size) {
  std::scoped_lock Lock(Mutex);
  if (void *GpuAddress = hold(Address, Size))
    return GpuAddress;

  auto Action = formatv("pin {0} bytes at {1}", Size, Address);
  if (lastOverlapping(Address, Size) != Ranges.end())
    return createStringError("cannot " + Action + ": a part of them is pinned already");
  void *GpuAddress = nullptr;
  if (Error Failure = Hsa.check(
          Hsa.hsa_amd_memory_lock(const_cast<void *>(Address), Size, nullptr, 0, &GpuAddress),
          Action))
    return Failure;
  Ranges[static_cast<const char *>(Address)] = {Size, static_cast<char *>(GpuAddress)};
  return hold(Address, Size);
}

void *PinnedMemory::share(const void *Address, uint64_t Size) {
  std::scoped_lock Lock(Mutex);
  return hold(Address, Size);
}

bool PinnedMemory::release(const void *Address) {
  std::scoped_lock Lock(Mutex);
  auto Found = lastOverlapping(Address, 1);
  if (Found == Ranges.end() || !Found->second.Holds.contains(Address))
    return false;
  auto &[Begin, Pinned] = *Found;
  if (--Pinned.Holds[Address] == 0)
    Pinned.Holds.erase(Address);
  if (Pinned.Holds.empty()) {
    orFail(Hsa.check(Hsa.hsa_amd_memory_unlock(const_cast<char *>(Begin)), "unpin memory"));
    Ranges.erase(Found);
  }
  return true;
}

PinnedMemory::RangeMap::iterator PinnedMemory::lastOverlapping(const void *Address, uint64_t Size) {
  auto *Begin = static_cast<const char *>(Address);
  auto After = Ranges.lower_bound(Begin + Size);
  if (After == Ranges.begin())
    return Ranges.end();
  auto Last = std::prev(After);
  return Last->first + Last->second.Size > Begin ? Last : Ranges.end();
}

void *PinnedMemory::hold(const void *Address, uint64_t Size) {
  auto Found = lastOverlapping(Address, Size);
  if (Found == Ranges.end())
    return nullptr;
  auto &[Begin, Pinned] = *Found;
  ptrdiff_t Offset = static_cast<const char *>(Address) - Begin;
  if (Offset < 0 || Offset + Size > Pinned.Size)
    return nullptr;
  ++Pinned.Holds[Address];
  return Pinned.GpuAddress + Offset;
}

} // namespace headroom::plugin
