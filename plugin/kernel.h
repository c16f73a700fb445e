// A kernel on one device, and how it is launched.
#pragma once

#include "code_object/image.h"
#include "plugin/rules/stack.h"
#include "plugin/stream.h"

namespace headroom::plugin {

class Module;

/// Any thread may launch it, several at once.
class Kernel {
public:
  /// Fails if the image contradicts itself about the kernel, or the runtime does not know it.
  static llvm::Expected<std::unique_ptr<Kernel>> create(Module &Home, const KernelInfo &Info);

  /// Chooses grid and stack, and adds the launch to the stream. Arguments are the region's own. A
  /// launch that has to be refused ends the process.
  void launch(Stream &On, GridRequest Request, uint64_t DynamicLds,
              llvm::ArrayRef<uint64_t> Arguments) const;

  llvm::StringRef name() const { return Info.Name; }
  Module &module() const { return Home; }
  Device &device() const;
  omp::ExecutionMode mode() const { return Bounds.Environment.Mode; }
  /// "the target region at tree.c:41 (main)", or as near to that as the image can tell.
  std::string describe() const;

  const StackNeed &stackNeed() const { return Need; }
  StackLimits stackLimits() const { return Limits; }
  /// The setting that decides its stack, or null. There is none for a fixed stack.
  const StackSetting *stackSetting() const { return Setting; }
  /// "from LIBOMPTARGET_STACK_SIZE"
  std::string stackReason() const;
  /// The lanes of a grid that the device can hold at once, each of which takes a stack.
  uint64_t residentLanes(Grid Size) const;

private:
  Kernel(Module &Owner, const KernelInfo &Described) : Home(Owner), Info(Described) {}

  llvm::Error readBounds();
  llvm::Error askRuntime();
  llvm::Expected<Launch> plan(GridRequest Request, size_t ArgumentCount) const;
  void warnAboutSetting() const;
  void *writeArguments(Stream &On, llvm::ArrayRef<uint64_t> Arguments,
                       const omp::ImplicitArguments &Implicit) const;

  Module &Home;
  const KernelInfo &Info;
  /// The address of its loaded descriptor.
  uint64_t Object = 0;
  TeamBounds Bounds;
  StackNeed Need;
  StackLimits Limits;
  const StackSetting *Setting = nullptr;
  mutable std::once_flag FirstLaunch;
};

} // namespace headroom::plugin
