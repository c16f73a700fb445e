// An optional extension of the HSA runtime that carries diagnostics and nothing else. The software
// GPU has it and ROCr does not. A client runs the same work without it, with poorer messages.
#pragma once

#include "include/check_hooks.h"

#include <hsa/hsa.h>

#include <cstddef>
#include <cstdint>

namespace headroom::diagnostics {

enum class FaultKind : uint32_t {
  /// A global access that the GPU may not make. Place says what the address is.
  BadAddress,
  LdsOutOfBounds,
  StackOverflow,
  Trap,
  /// An illegal or unsupported instruction, a jump out of the code, or a misaligned atomic.
  BadInstruction,
  /// No mistake of the kernel's: the host refused the software GPU something. Summary says what.
  HostLimit,
  /// It has run for longer than HEADROOM_TIMEOUT, which a runtime with this table enforces itself.
  Timeout,
  /// A workgroup can never end.
  Deadlock,
};

enum class AddressKind : uint32_t {
  /// The fault is not about a global address, or the address is in no memory at all.
  Unknown,
  Null,
  /// Host memory that was neither pinned nor allocated from a pool.
  UnmappedHost,
  Freed,
  /// Just past or before a live allocation or block.
  OutOfBounds,
  /// Pool or pinned memory that this GPU was not allowed to access.
  NotAllowed,
  ReadOnly,
  /// A pointer that was read from memory which nothing had written.
  Uninitialized,
  /// The host's memory, for an atomic over a link that carries none.
  NoAtomics,
};

struct Place {
  AddressKind Kind = AddressKind::Unknown;
  /// The allocation or block concerned, if there is one.
  uint64_t Begin = 0;
  uint64_t Size = 0;
};

struct Fault {
  FaultKind Kind = FaultKind::BadAddress;
  /// What happened, as a phrase for a message, such as "store of 8 bytes at 0x800000011f40, 0 bytes
  /// past an allocation of 8000 bytes".
  const char *Summary = "";
  /// The instruction's address in its ELF image, as symbols and line tables give it.
  uint64_t ImageAddress = 0;
  const char *Instruction = "";
  uint32_t Workgroup[3] = {};
  /// The flat id within the workgroup.
  uint32_t WorkItem = 0;
  uint64_t Address = 0;
  Place Where{};
  /// The calls that led to the instruction, the latest first, as ImageAddress counts.
  const uint64_t *Callers = nullptr;
  size_t CallerCount = 0;
};

/// How one dispatch packet ended. It and all that it points to last only for the callback.
struct KernelReport {
  const hsa_queue_t *Queue = nullptr;
  /// The write index that the packet was given.
  uint64_t PacketId = 0;
  const hsa_kernel_dispatch_packet_t *Packet = nullptr;
  /// Why the packet was not run, with the numbers, or null.
  const char *Refusal = nullptr;
  /// What stopped the kernel, or null.
  const Fault *Failure = nullptr;
  /// The first load that returned poison from an allocation's padding, or null. It fails nothing.
  const Fault *PaddingLoad = nullptr;
  /// The most bytes of stack that a work-item reached; after an overflow, the size that is enough.
  uint32_t PeakStack = 0;
  /// Whether the stack outgrew what a wave can address, so that no size is enough.
  bool StackPassedCap = false;
  uint64_t WaveInstructions = 0;
  /// How long the host took to execute them.
  uint64_t Nanoseconds = 0;
  /// After a timeout or a deadlock: one wave for each place that waves are in, the fullest first.
  /// Its summary counts them, as in "3 waves wait at a barrier".
  const Fault *Waves = nullptr;
  size_t WaveGroupCount = 0;
};

/// Runs on the runtime's threads, several at once, before the packet's completion signal, queue
/// error or memory fault event. It must not wait for the GPU.
using KernelObserver = void (*)(const KernelReport &Report, void *Context);

/// Any thread may call, between hsa_init and hsa_shut_down. None of these makes a system call.
struct Table {
  /// Sets the one observer. From then on the runtime leaves it to the client to explain failures.
  void (*ObserveKernels)(KernelObserver Observer, void *Context);

  /// Says that Size bytes at Begin, inside a pool allocation, now form a block of their own, and
  /// poisons them all. After the first such call, kernels may store only to that allocation's
  /// blocks. Earlier blocks that it overlaps are forgotten. Leave a gap between blocks, or an
  /// overrun lands in the next one unnoticed.
  void (*DeclareBlock)(void *Begin, size_t Size);

  /// Marks the block at Begin as freed. Accesses fault until a new block is declared over it.
  void (*RetireBlock)(void *Begin);

  /// Whether an access past a launch's private segment is reported, with the size that is enough.
  bool (*ChecksStacks)();

  /// As DeclareBlock, for one of several variables that share the block at Whole. A copy may run
  /// from one part to a later one, and then passes over what lies between.
  void (*DeclarePart)(void *Whole, void *Begin, size_t Size);

  /// Null unless the program is being checked.
  const CheckHooks *(*Checks)() = nullptr;

  /// As ObserveKernels, for one queue, until that is destroyed. The other observer hears no more of
  /// it.
  void (*ObserveQueue)(const hsa_queue_t *Queue, KernelObserver Observer, void *Context) = nullptr;
};

/// Raised by any change to this file's layouts. So far, each has only added to their ends.
inline constexpr uint32_t Version = 5;

/// The runtime exports a TableGetter under this name. It returns null for a version that it lacks.
inline constexpr char TableGetterName[] = "headroom_diagnostics";
using TableGetter = const Table *(*)(uint32_t Version);

} // namespace headroom::diagnostics
