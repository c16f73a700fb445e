// A kernel that another client has loaded, and the stacks that its launches are given.
#pragma once

#include "hsa_tool/tool.h"
#include "launch/stack_keeper.h"

#include "llvm/Support/MemoryBuffer.h"

namespace headroom::hsa_tool {

/// A code object as the client has loaded it on one GPU.
struct ClientImage {
  std::shared_ptr<const llvm::MemoryBuffer> File;
  ExaminedImage Examined;
  /// For messages. Clients load from memory, so it is the program's.
  std::string Path;
};

using Packet = hsa_kernel_dispatch_packet_t;

/// Any thread may call.
class Kernel {
public:
  /// Reads its code. Info is one of Home's kernels, and Object the address of its descriptor.
  Kernel(Tool &Shared, Device &Owner, std::shared_ptr<const ClientImage> Home,
         const KernelInfo &Info, uint64_t Object);
  ~Kernel();

  /// Changes the packet's stack, and its kernel to a guarded copy, where they need it. The stack is
  /// never smaller than it was. IsDeep is the queue's own, and says whether it counts as such.
  llvm::Expected<Launch> prepare(Packet &Sent, bool HasOtherImages, bool &IsDeep);

  /// The launch of a packet that prepare() has passed, if it was this kernel's.
  std::optional<Launch> recall(const Packet &Sent);
  /// The report, if the guard has stopped one of its launches.
  std::optional<std::string> explainOverflow();

private:
  /// The launch as it stands in the packet.
  Launch read(const Packet &Sent, const StackNeed &Need) const;
  llvm::Error sizeStack(Launch &Planned, bool &IsDeep) const;

  Tool &Shared;
  Device &Owner;
  const std::shared_ptr<const ClientImage> Home;
  const uint64_t Object;
  KernelFacts Facts;
  StackKeeper Keeper;

  std::mutex Mutex;
  /// The last launch with each code and size of stack, unless the compiler has fixed that.
  std::map<std::pair<uint64_t, uint32_t>, Launch> Latest;
};

} // namespace headroom::hsa_tool
