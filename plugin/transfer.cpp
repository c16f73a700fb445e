#include "plugin/transfer.h"

#include "plugin/device.h"

#include <cstring>

using namespace llvm;

namespace headroom::plugin {

/// Up to here, staging is as quick as finding out whether the memory is pinned already.
static constexpr uint64_t AlwaysStagedBytes = 4096;
static constexpr uint64_t StagingPieceBytes = 4 << 20;

static Stream::Copy between(Direction Way, void *OnDevice, void *Reachable, uint64_t Bytes,
                            Stream::HostBuffer Host) {
  if (Way == Direction::ToDevice)
    return {Way, OnDevice, Reachable, Bytes, Host};
  return {Way, Reachable, OnDevice, Bytes, Host};
}

/// Returns false if the host's memory is not pinned, and cannot be or is not worth it.
static bool copyInPlace(Stream &On, Direction Way, char *OnDevice, char *OnHost, uint64_t Bytes) {
  Platform &Shared = On.device().platform();
  if (Shared.HostMemory.holds(OnHost, Bytes)) {
    On.copy(between(Way, OnDevice, OnHost, Bytes, {.Address = OnHost}));
    return true;
  }
  void *Reachable = Bytes <= Shared.Chosen.LargestStagedCopy
                        ? Shared.Pinned.share(OnHost, Bytes)
                        : expectedToStdOptional(Shared.Pinned.pin(OnHost, Bytes)).value_or(nullptr);
  if (Reachable)
    On.copy(between(Way, OnDevice, Reachable, Bytes, {.Address = OnHost, .IsPinned = true}));
  return Reachable;
}

static void transfer(Stream &On, Direction Way, char *OnDevice, char *OnHost, uint64_t Bytes) {
  // The host's part of a staged copy is out of the device's order: an upload reads now, and a
  // download writes at the end. Only two staged downloads keep their order by themselves.
  bool IsSmall = Bytes <= AlwaysStagedBytes;
  if ((Way == Direction::ToDevice || !IsSmall) && On.willWrite(OnHost, Bytes))
    On.finish();
  if (!IsSmall && copyInPlace(On, Way, OnDevice, OnHost, Bytes))
    return;

  for (uint64_t Offset = 0; Offset < Bytes; Offset += StagingPieceBytes) {
    uint64_t Piece = std::min(Bytes - Offset, StagingPieceBytes);
    void *Staging = Platform::allocateOrFail(On.device().platform().StagingMemory, Piece);
    if (Way == Direction::ToDevice)
      std::memcpy(Staging, OnHost + Offset, Piece);
    On.copy(between(Way, OnDevice + Offset, Staging, Piece, {OnHost + Offset, Staging}));
  }
}

static char *bytesAt(const void *Address) {
  return static_cast<char *>(const_cast<void *>(Address));
}

void upload(Stream &On, void *To, const void *From, uint64_t Bytes) {
  transfer(On, Direction::ToDevice, bytesAt(To), bytesAt(From), Bytes);
}

void download(Stream &On, void *To, const void *From, uint64_t Bytes) {
  transfer(On, Direction::FromDevice, bytesAt(From), bytesAt(To), Bytes);
}

bool exchange(Stream &On, Device &Target, void *To, const void *From, uint64_t Bytes) {
  Device &Source = On.device();
  bool Overlap = bytesAt(To) < bytesAt(From) + Bytes && bytesAt(From) < bytesAt(To) + Bytes;
  // Peers are given access to what we allocate, but not to the variables of an image.
  bool Reachable = &Source == &Target ||
                   (Source.sharesWith(Target, From, Bytes) && Target.sharesWith(Source, To, Bytes));
  if (Overlap || !Reachable)
    return false;
  if (Bytes)
    On.copy({Direction::BetweenDevices, To, From, Bytes, {}, Target.gpu().Agent});
  return true;
}

} // namespace headroom::plugin
