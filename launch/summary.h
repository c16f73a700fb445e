// HEADROOM_SUMMARY: what each kernel was given and what it needed, over the whole run.
#pragma once

#include "launch/launch.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace headroom {

/// Any thread may call.
class Summary {
public:
  void add(const Launch &Finished, double Microseconds);
  /// Call before a kernel is unloaded. Its row stays, and goes on if it is loaded again.
  void close(const KernelFacts &Kernel);

  /// A message with a table. It asks the devices for their peaks.
  std::string describe() const;

private:
  struct Row {
    /// Null while it is unloaded.
    const KernelFacts *Kernel = nullptr;
    std::optional<uint32_t> EarlierPeak{};
    /// The same when its library is opened again.
    std::string Identity{};
    std::string Name{};
    int Device = 0;
    uint32_t Cap = 0;
    uint64_t Launches = 0;
    double Microseconds = 0;
    uint32_t LeastStack = UINT32_MAX;
    uint32_t MostStack = 0;
    StackNeed Need{};

    std::optional<uint32_t> peak() const;
  };

  mutable std::mutex Mutex;
  /// In the order of their first launches.
  std::vector<Row> Rows;
  llvm::DenseMap<const KernelFacts *, size_t> RowOf;
  llvm::StringMap<size_t> ClosedRows;
};

} // namespace headroom
