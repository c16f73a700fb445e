#include "launch/guard.h"

#include "support/message.h"

using namespace llvm;

namespace headroom {

Guard::~Guard() {
  OnDevice.clear();
  for (void *Each : Blocks)
    Site.Hsa.hsa_amd_memory_pool_free(Each);
}

GuardRequest Guard::requestFor(uint32_t SegmentBytes, bool WantsPeak) const {
  const diagnostics::Table *Diagnostics = Site.Hsa.Diagnostics;
  GuardRequest Request{.ImageBase = ImageBase, .SegmentBytes = SegmentBytes};
  // Such a runtime can tell the whole need, where a check only knows where it stopped. So the
  // checks let the kernel go on, and show the runtime each frame that they would have refused.
  if (Diagnostics && Diagnostics->ChecksStacks()) {
    Request.SegmentBytes = GuardRequest::NoLimit;
    Request.Measures = {.Beyond = SegmentBytes};
  }
  if (Site.Chosen.Summarizes || (Diagnostics && WantsPeak))
    Request.Measures = {.Beyond = 0};
  return Request;
}

Expected<void *> Guard::allocate(hsa_amd_memory_pool_t Pool, size_t Bytes) {
  const hsa::Api &Hsa = Site.Hsa;
  void *Block = nullptr;
  hsa_status_t Status = Hsa.hsa_amd_memory_pool_allocate(Pool, Bytes, 0, &Block);
  if (!Status)
    Status =
        Hsa.hsa_amd_agents_allow_access(1, &Site.Gpu.Agent, nullptr, Blocks.emplace_back(Block));
  if (!Status)
    Status = Hsa.hsa_memory_copy(Block, std::vector<char>(Bytes).data(), Bytes);
  if (Error Failure = Hsa.check(Status, "allocate the records of its stack guard"))
    return Failure;
  return Block;
}

Error Guard::addAddresses(GuardRequest &Request) {
  Expected<void *> Record = allocate(Site.Cpu.FineGrainedPool, sizeof(OverflowRecord));
  if (!Record)
    return Record.takeError();
  Request.RecordAddress = reinterpret_cast<uint64_t>(*Record);
  if (!Site.Chosen.Summarizes || !Request.Measures)
    return Error::success();

  // Not in the host's memory, as PCIe has no atomic maximum.
  if (!PeakWord)
    if (Error Failure = allocate(Site.Gpu.CoarseGrainedPool, sizeof(uint32_t)).moveInto(PeakWord))
      return Failure;
  Request.Measures->PeakAddress = reinterpret_cast<uint64_t>(PeakWord);
  return Error::success();
}

Expected<uint64_t> Guard::load(const GuardedCopy &Copy) {
  const hsa::Api &Hsa = Site.Hsa;
  LoadedCode &Code = OnDevice.emplace_back(Site);
  hsa_executable_symbol_t Descriptor{};
  uint64_t Object = 0;
  hsa_status_t Status = Code.load(Copy.file());
  if (!Status)
    Status = Code.findSymbol(Plan.Kernel.Name + ".kd", Descriptor);
  if (!Status)
    Status = Hsa.hsa_executable_symbol_get_info(Descriptor,
                                                HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &Object);
  if (Error Failure = Hsa.check(Status, "load its guarded copy"))
    return createStringError(toString(std::move(Failure)) +
                             "\n  HEADROOM_STACK_GUARD=off runs it without one");
  return Object;
}

Expected<const LoadedGuard *> Guard::copyFor(const KernelFacts &Code, uint32_t SegmentBytes,
                                             bool WantsPeak) {
  GuardRequest Request = requestFor(SegmentBytes, WantsPeak);
  std::pair Key(Request.SegmentBytes,
                Request.Measures ? std::optional(Request.Measures->Beyond) : std::nullopt);
  std::scoped_lock Lock(Mutex);
  if (auto Found = Copies.find(Key); Found != Copies.end())
    return &Found->second;
  if (HasFailed)
    return nullptr;

  if (Error Failure = addAddresses(Request))
    return Failure;
  Expected<GuardedCopy> Copy = GuardedCopy::build(Plan, Request);
  if (!Copy) {
    HasFailed = true;
    warnOnce(Code.describeUnguarded(toString(Copy.takeError())));
    return nullptr;
  }
  Expected<uint64_t> Object = load(*Copy);
  if (!Object)
    return Object.takeError();
  auto *Record = reinterpret_cast<OverflowRecord *>(Request.RecordAddress);
  return &Copies.emplace(Key, LoadedGuard{std::move(*Copy), *Object, Record}).first->second;
}

std::optional<uint32_t> Guard::readPeak() {
  std::scoped_lock Lock(Mutex);
  uint32_t Word = 0;
  if (HasFailed || Copies.empty() || !PeakWord ||
      Site.Hsa.hsa_memory_copy(&Word, PeakWord, sizeof Word))
    return std::nullopt;
  return Copies.begin()->second.Copy.peakOf(Word);
}

} // namespace headroom
