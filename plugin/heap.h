// The memory behind malloc in the kernels of one image.
#pragma once

#include "code_object/image.h"

#include <optional>
#include <string>

namespace headroom::plugin {

class Device;

class Heap {
public:
  /// Whether any code in the image calls DeviceRTL's malloc. Each image needs a heap of its own, so
  /// a program with many libraries cannot afford one for those that do not.
  static bool isNeededBy(const Image &Code);

  /// Pool is the device address of the image's omp::MemoryPool.
  static llvm::Expected<Heap> create(Device &Owner, void *Pool);

  /// After a trap: what to tell the user if malloc has run out. It waits for the device only
  /// briefly, and says nothing if no answer comes.
  std::optional<std::string> explainExhaustion() const;

private:
  Heap(Device &Home, void *State, uint64_t Start) : Owner(&Home), Pool(State), Begin(Start) {}

  Device *Owner;
  void *Pool;
  uint64_t Begin;
};

} // namespace headroom::plugin
