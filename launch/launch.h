// A device, a kernel and one launch of it, as messages and the trace describe them.
#pragma once

#include "code_object/source_map.h"
#include "include/device_runtime.h"
#include "launch/grid.h"
#include "stack/guard/guarded_copy.h"
#include "stack/size/rule.h"
#include "stack/size/setting.h"
#include "support/scratch.h"

#include <functional>
#include <string>

namespace headroom::diagnostics {
struct Fault;
} // namespace headroom::diagnostics

namespace headroom::hsa {
struct Gpu;
} // namespace headroom::hsa

namespace headroom {

struct DeviceName {
  /// The program's number for it.
  int Number = 0;
  std::string Processor;

  /// "device 0 (gfx90a)"
  std::string describe() const;
};

/// Immutable from its first launch on. It lasts until its image is unloaded.
struct KernelFacts {
  const DeviceName &Device;
  /// The program or library that holds it.
  const std::string &Path;
  const SourceMap &Sources;
  const KernelInfo &Info;
  omp::ExecutionMode Mode = omp::ExecutionMode::Bare;
  StackLimits Limits{};
  /// The setting that decides its stack, or null. There is none for a fixed stack.
  const StackSetting *Setting = nullptr;
  /// Lines to follow the report of a trap or a null pointer, or none. It asks the device, and so
  /// may never return.
  std::function<std::string()> ExplainTrap{};
  /// The most stack that its launches have needed, if that was measured. It asks the device too.
  std::function<std::optional<uint32_t>()> ReadPeak{};

  /// "the target region at tree.c:41 (main)", or as near to that as the image can tell.
  std::string describe() const;
  /// Otherwise it is a kernel of HIP or the like, whose user needs other advice.
  bool isOpenMp() const;
  /// A warning that an overflow would go unseen.
  std::string describeUnguarded(llvm::StringRef Reason) const;
};

/// A kernel's guarded copy, on its device.
struct LoadedGuard {
  GuardedCopy Copy;
  /// The address of its descriptor.
  uint64_t Object = 0;
  OverflowRecord *Record = nullptr;

  std::optional<Overflow> overflow() const;
};

/// "3", or "(3, 1, 0)" in a grid of more dimensions.
std::string teamOf(const diagnostics::Fault &Found);

struct Launch {
  const KernelFacts *Kernel = nullptr;
  Grid Size{};
  StackNeed Need{};
  uint32_t LdsBytes = 0;
  /// For each work-item, with the guard's own.
  uint32_t StackBytes = 0;
  /// Whether a default stack is smaller than it would be with more scratch to be had.
  bool IsStackCut = false;
  /// Whether it is the size that another runtime has asked for, which was more than ours.
  bool IsClientsStack = false;
  /// What ROCr is expected to take for all the stacks.
  ScratchGrant Scratch{};
  /// What runs in place of the kernel, or null.
  const LoadedGuard *Guard = nullptr;

  /// The lanes that the device can hold at once.
  uint64_t residentLanes(const hsa::Gpu &Gpu) const;
  uint32_t programStack() const { return StackBytes - Need.GuardBytes; }
  /// These two take the guard out of what the diagnostics table reports.
  uint32_t programShareOf(uint32_t PeakStack) const;
  uint64_t imageAddressOf(uint64_t Address) const;
  /// Lines that give the call stack, to follow a headline.
  std::string sourceLines(const diagnostics::Fault &Found, llvm::StringRef Indent = "  ") const;

  /// "from LIBOMPTARGET_STACK_SIZE"
  std::string stackReason() const;
  /// "4 teams x 256 threads, SPMD mode, LDS 312 bytes, stack 0 bytes (fixed by the compiler)"
  std::string describe() const;
  /// A line with the kernel's name, its device and describe(), to follow a headline.
  std::string kernelLine() const;
};

} // namespace headroom
