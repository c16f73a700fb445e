// A kernel on one device, and how it is launched.
#pragma once

#include "launch/stack_keeper.h"
#include "plugin/image/executable.h"
#include "plugin/submit/stream.h"

namespace headroom::plugin {

/// Any thread may launch it, several at once.
class Kernel {
public:
  /// Fails if the image contradicts itself about the kernel, or the runtime does not know it.
  static llvm::Expected<std::unique_ptr<Kernel>>
  create(const Executable &Home, const KernelInfo &Info, std::function<std::string()> ExplainTrap);

  /// Chooses grid and stack, and adds the launch to the stream. Arguments are the region's own.
  llvm::Error launch(Stream &On, GridRequest Request, uint64_t DynamicLds,
                     llvm::ArrayRef<uint64_t> Arguments) const;

  const KernelFacts &facts() const { return Facts; }

private:
  Kernel(const Executable &Owner, const KernelInfo &Described)
      : Home(Owner), Info(Described),
        Facts{Owner.device().name(), Owner.path(), Owner.sources(), Described} {}

  llvm::Error readBounds();
  llvm::Error askRuntime();
  llvm::Expected<Launch> plan(GridRequest Request, size_t ArgumentCount) const;
  llvm::Error provideStack(Launch &Planned, GridRequest Request) const;
  llvm::Error refusal(llvm::Error Cause) const;
  /// The first call reads the code, so that a kernel which is never launched costs nothing.
  StackKeeper &stacks() const;
  llvm::Expected<uint64_t> launchEnvironment(Stream &On) const;
  void announce(const Launch &Planned, GridRequest Request) const;
  llvm::Expected<void *> writeArguments(uint64_t Environment, llvm::ArrayRef<uint64_t> Arguments,
                                        const omp::ImplicitArguments &Implicit) const;

  const Executable &Home;
  const KernelInfo &Info;
  mutable KernelFacts Facts;
  /// The address of its loaded descriptor.
  uint64_t Object = 0;
  TeamBounds Bounds;
  mutable std::once_flag Examined;
  mutable std::optional<StackKeeper> Keeper;
  mutable std::atomic_flag HasWarnedOfShortage;
};

} // namespace headroom::plugin
