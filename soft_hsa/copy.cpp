#include "soft_hsa/copy.h"

#include "soft_hsa/fault_text.h"
#include "soft_hsa/host_mistakes.h"
#include "soft_hsa/threads/shared_work.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstring>

namespace headroom::soft_hsa {

static std::byte *hostAddress(const Region &Holder, uint64_t Address) {
  return Holder.Host + (Address - Holder.Begin);
}

/// One core cannot saturate memory, so several share a large copy.
static void copyBytes(std::byte *To, const std::byte *From, uint64_t Size) {
  constexpr uint64_t Piece = 2 << 20;
  std::atomic<uint64_t> Next = 0;
  shareWork(Size / Piece, [&] {
    for (uint64_t Offset = 0; (Offset = Next.fetch_add(Piece)) < Size;)
      std::memmove(To + Offset, From + Offset, std::min(Piece, Size - Offset));
  });
}

static uint64_t explainCopy(const MemoryMap &Memory, const Copy &Job, uint64_t Address) {
  diagnostics::Place Where = Memory.placeOf(Job.Engine, Address, 1);
  explainToUser(llvm::formatv("a copy of {0} bytes from {1:x} to {2:x} stopped at {3:x}, {4}",
                              Job.Size, Job.Source, Job.Destination, Address,
                              Where.Kind == diagnostics::AddressKind::UnmappedHost
                                  ? "host memory that is not pinned"
                                  : describePlace(Where, Address, 1)));
  return Address;
}

std::optional<uint64_t> copyNow(MemoryMap &Memory, const Copy &Job) {
  MemoryMap::Use InUse(Memory);
  if (Job.Engine.hasXnack())
    Memory.forgetHostMappings();
  for (uint64_t Done = 0; Done < Job.Size;) {
    uint64_t From = Job.Source + Done;
    uint64_t To = Job.Destination + Done;
    Region Source = Memory.find(Job.Engine, From);
    bool IsReadable = Source.Rights >= Region::Access::ReadOnly;
    uint64_t Step = std::min(Job.Size - Done, Source.End - From);
    Region Destination = IsReadable ? Memory.find(Job.Engine, To, /*Overwritten=*/Step) : Region();
    if (Destination.Rights < Region::Access::NoAtomics) {
      uint64_t Stop = IsReadable ? To : From;
      uint64_t Next = Done ? Memory.nextPart(Stop) : 0;
      if (!Next || Next - Stop >= Job.Size - Done)
        return explainCopy(Memory, Job, Stop);
      Done += Next - Stop;
      continue;
    }
    Step = std::min(Step, Destination.End - To);
    copyBytes(hostAddress(Destination, To), hostAddress(Source, From), Step);
    if (emulator::check::Ledger *Known = Memory.ledger())
      Known->noteCopy(To, From, Step);
    Done += Step;
  }
  return std::nullopt;
}

static CopyRing &ringFor(System &Runtime, const Agent &To, const Agent &From, uint64_t Size) {
  constexpr uint64_t LeastForKernel = 1 << 20;
  if (!From.isGpu())
    return To.isGpu() ? Runtime.stateOf(To).FromHost : Runtime.HostCopies;
  GpuState &Sender = Runtime.stateOf(From);
  return &To == &From && Size >= LeastForKernel ? Sender.Within : Sender.Outward;
}

static std::optional<uint64_t> copyRows(MemoryMap &Memory, const Agent &Engine, const Rows &Block) {
  for (uint64_t Layer = 0; Layer < Block.Depth; ++Layer)
    for (uint64_t Row = 0; Row < Block.Height; ++Row) {
      auto Start = [&](const Rows::Side &Of) {
        return Of.Address + Layer * Of.LayerPitch + Row * Of.RowPitch;
      };
      if (auto Stop =
              copyNow(Memory, {Engine, Start(Block.Destination), Start(Block.Source), Block.Size}))
        return Stop;
    }
  return std::nullopt;
}

void copyLater(System &Runtime, const Agent &To, const Agent &From, const Rows &Block,
               SignalList Dependencies, Signal &Completion) {
  refuseAfterFork();
  const Agent &Engine = From.isGpu() ? From : To;
  auto Run = [Shared = Runtime.shared_from_this(), &Engine, Block, &Completion] {
    uint64_t Start = Shared->ProfileCopies ? timestamp() : 0;
    if (std::optional<uint64_t> Address = copyRows(Shared->Memory, Engine, Block)) {
      Shared->Reports.raiseMemoryFault(Engine, *Address, /*IsReadOnly=*/false);
      return false;
    }
    Completion.complete(Start);
    return true;
  };
  constexpr uint64_t MostForBrief = 64 << 10;
  uint64_t Size = Block.Size * Block.Height * Block.Depth;
  Length Takes = Size <= MostForBrief ? Length::Brief : Length::Any;
  ringFor(Runtime, To, From, Size).submit(std::move(Dependencies), Takes, std::move(Run));
}

bool fillNow(System &Runtime, uint64_t Address, uint32_t Word, uint64_t Count) {
  hsa_amd_pointer_info_t Holder = Runtime.Memory.pointerInfo(Address).Fields;
  auto HostBase = reinterpret_cast<uint64_t>(Holder.hostBaseAddress);
  auto GpuBase = reinterpret_cast<uint64_t>(Holder.agentBaseAddress);
  uint64_t Offset = Address - (Address >= GpuBase ? GpuBase : HostBase);
  if (Offset >= Holder.sizeInBytes || Count > (Holder.sizeInBytes - Offset) / sizeof(Word))
    return false;

  std::vector<uint32_t> Pattern(std::min(Count, PoisonChunk / sizeof(Word)), Word);
  auto Source = reinterpret_cast<uint64_t>(Pattern.data());
  for (uint64_t Done = 0; Done < Count; Done += Pattern.size()) {
    uint64_t Size = std::min(Pattern.size(), Count - Done) * sizeof(Word);
    if (copyNow(Runtime.Memory, {Runtime.cpu(), Address + Done * sizeof(Word), Source, Size}))
      return false;
  }
  return true;
}

} // namespace headroom::soft_hsa
