// An LD_AUDIT library that counts what a client asks of its HSA runtime, be that ROCr or ours. The
// loader shows it every dlsym, so neither side is changed. At exit it prints "count NAME N" lines.
#include "include/diagnostics.h"

#include <array>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <link.h>
#include <string_view>
#include <utility>

namespace {

using namespace headroom;
using Word = uint64_t;
/// Every HSA function takes at most eight integers or pointers, so this type can forward any.
using AnyFunction = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word);

struct Function {
  std::string_view Name;
  AnyFunction Real;
  std::atomic<uint64_t> Calls;
};

/// Both plugins hold a lock of the queue's while they ring its doorbell.
struct Ring {
  std::atomic<const hsa_queue_t *> Queue;
  uint64_t Counted;
};

constexpr size_t MaxFunctions = 128;
std::array<Function, MaxFunctions> Functions;
std::array<Ring, 128> Rings;
std::atomic<size_t> RingCount;
std::atomic<uint64_t> Dispatches, Barriers, WaveInstructions, KernelNanoseconds;

void countPackets(Word Signal, Word LastId) {
  for (size_t Index = 0; Index < RingCount; ++Index) {
    const hsa_queue_t *Queue = Rings[Index].Queue;
    if (!Queue || Queue->doorbell_signal.handle != Signal)
      continue;
    const auto *Slots = static_cast<const hsa_kernel_dispatch_packet_t *>(Queue->base_address);
    for (uint64_t &Id = Rings[Index].Counted; Id <= LastId; ++Id) {
      unsigned Type = Slots[Id % Queue->size].header & 0xff;
      ++(Type == HSA_PACKET_TYPE_KERNEL_DISPATCH ? Dispatches : Barriers);
    }
  }
}

[[gnu::noinline]] Word countCall(Function &Called, Word A, Word B, Word C, Word D, Word E, Word F,
                                 Word G, Word H) {
  ++Called.Calls;
  if (Called.Name.starts_with("hsa_signal_store"))
    countPackets(A, B);
  if (Called.Name == "hsa_queue_destroy")
    for (Ring &Each : Rings)
      if (reinterpret_cast<Word>(Each.Queue.load()) == A)
        Each.Queue = nullptr;
  Word Result = Called.Real(A, B, C, D, E, F, G, H);
  if (Called.Name == "hsa_queue_create" && static_cast<uint32_t>(Result) == HSA_STATUS_SUCCESS)
    Rings[RingCount++].Queue = *reinterpret_cast<hsa_queue_t **>(H);
  return Result;
}

template <size_t Slot, typename... Words> Word forward(Words... Arguments) {
  return countCall(Functions[Slot], Arguments...);
}

constexpr auto Forwarders = []<size_t... Slots>(std::index_sequence<Slots...>) {
  return std::array<AnyFunction, MaxFunctions>{forward<Slots>...};
}(std::make_index_sequence<MaxFunctions>());

diagnostics::TableGetter RealGetter;
const diagnostics::Table *RealTable;
diagnostics::KernelObserver ClientObserver;

void countKernel(const diagnostics::KernelReport &Report, void *Context) {
  WaveInstructions += Report.WaveInstructions;
  KernelNanoseconds += Report.Nanoseconds;
  ClientObserver(Report, Context);
}

/// Gives the client a table that puts countKernel() in front of its observer.
const diagnostics::Table *getCountingTable(uint32_t Version) {
  static diagnostics::Table Counting;
  RealTable = RealGetter(Version);
  if (!RealTable)
    return nullptr;
  Counting = *RealTable;
  Counting.ObserveKernels = [](diagnostics::KernelObserver Observer, void *Context) {
    ClientObserver = Observer;
    RealTable->ObserveKernels(countKernel, Context);
  };
  return &Counting;
}

[[gnu::destructor]] void printCounts() {
  auto Print = [](const char *Name, uint64_t Count) { dprintf(2, "count %s %lu\n", Name, Count); };
  for (const Function &Each : Functions)
    if (Each.Calls)
      Print(Each.Name.data(), Each.Calls);
  Print("dispatches", Dispatches);
  Print("barriers", Barriers);
  Print("wave_instructions", WaveInstructions);
  Print("kernel_nanoseconds", KernelNanoseconds);
}

} // namespace

unsigned la_version(unsigned Version) { return Version; }

unsigned la_objopen(link_map *Object, Lmid_t /*Namespace*/, uintptr_t * /*Cookie*/) {
  return std::strstr(Object->l_name, "libhsa-runtime64") ? LA_FLG_BINDTO : 0;
}

uintptr_t la_symbind64(Elf64_Sym *Symbol, unsigned /*Index*/, uintptr_t * /*From*/,
                       uintptr_t * /*To*/, unsigned * /*Flags*/, const char *Name) {
  std::string_view Wanted = Name;
  if (Wanted == diagnostics::TableGetterName) {
    RealGetter = reinterpret_cast<diagnostics::TableGetter>(Symbol->st_value);
    return reinterpret_cast<uintptr_t>(getCountingTable);
  }
  if (!Wanted.starts_with("hsa_"))
    return Symbol->st_value;
  size_t Slot = 0;
  while (!Functions[Slot].Name.empty() && Functions[Slot].Name != Wanted)
    ++Slot;
  Functions[Slot].Name = Wanted;
  Functions[Slot].Real = reinterpret_cast<AnyFunction>(Symbol->st_value);
  return reinterpret_cast<uintptr_t>(Forwarders[Slot]);
}
