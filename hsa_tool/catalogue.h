// The code that clients have loaded, by the addresses that packets name it with.
#pragma once

#include "hsa_tool/kernel.h"
#include "include/hsa_tables.h"

#include <unordered_map>

namespace headroom::hsa_tool {

/// It only copies code as it is loaded, and reads what is launched. Any thread may call.
class Catalogue {
public:
  /// Next must outlive this.
  explicit Catalogue(const CoreApiTable &Next) : Next(Next) {}

  /// Handle is a reader's or a deserialized code object's.
  void addFile(uint64_t Handle, llvm::StringRef Bytes);
  void dropFile(uint64_t Handle);
  void load(hsa_executable_t Into, hsa_agent_t Gpu, uint64_t FileHandle);
  void freeze(hsa_executable_t Handle);
  void destroy(hsa_executable_t Handle);

  struct Found {
    /// Null, after a warning, if its code cannot be read.
    std::shared_ptr<Kernel> Code;
    bool HasOtherImages = false;
  };
  Found find(Tool &Shared, Device &Owner, uint64_t Object);

  /// Those that have been launched.
  std::vector<std::shared_ptr<Kernel>> kernels();

private:
  struct Part {
    hsa_agent_t Gpu;
    std::shared_ptr<const llvm::MemoryBuffer> File;
    std::shared_ptr<const ClientImage> Read{};
  };
  struct Executable {
    std::vector<Part> Parts;
    std::vector<uint64_t> Objects;
    /// Those on which it has kernels of the program's, once it has been listed.
    std::set<uint64_t> Gpus;
  };
  struct Entry {
    Executable *Home = nullptr;
    std::string Name;
    /// Set by the first launch.
    std::optional<std::shared_ptr<Kernel>> Code{};
  };

  // Mutex is held in these.
  void listKernels(hsa_executable_t Handle);
  void listKernel(Executable &Home, hsa_executable_symbol_t Symbol);
  static std::shared_ptr<Kernel> examine(Tool &Shared, Device &Owner, const Entry &Listed,
                                         uint64_t Object);

  const CoreApiTable &Next;
  std::mutex Mutex;
  std::map<uint64_t, std::shared_ptr<const llvm::MemoryBuffer>> Files;
  std::map<uint64_t, Executable> Executables;
  /// Those that are frozen, and whose kernels are not yet in Kernels.
  std::set<uint64_t> Unlisted;
  std::unordered_map<uint64_t, Entry> Kernels;
  /// By the GPU's handle: how many executables have kernels of the program's on it.
  std::map<uint64_t, unsigned> ImageCounts;
};

} // namespace headroom::hsa_tool
