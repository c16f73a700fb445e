// Objects that clients hold by handle, so that a stale handle gives an error and not a crash.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace headroom::soft_hsa {

/// Any thread may call.
template <typename Object> class Registry {
public:
  void add(uint64_t Handle, std::shared_ptr<Object> Fresh) {
    std::lock_guard Lock(Mutex);
    Objects[Handle] = std::move(Fresh);
  }

  /// Makes the object's address its handle.
  uint64_t add(std::shared_ptr<Object> Fresh) {
    auto Handle = reinterpret_cast<uint64_t>(Fresh.get());
    add(Handle, std::move(Fresh));
    return Handle;
  }

  /// Null for an unknown handle, as is take().
  std::shared_ptr<Object> find(uint64_t Handle) const {
    std::lock_guard Lock(Mutex);
    auto Found = Objects.find(Handle);
    return Found == Objects.end() ? nullptr : Found->second;
  }

  std::shared_ptr<Object> take(uint64_t Handle) {
    std::lock_guard Lock(Mutex);
    auto Node = Objects.extract(Handle);
    return Node ? std::move(Node.mapped()) : nullptr;
  }

  std::vector<uint64_t> handles() const {
    std::lock_guard Lock(Mutex);
    std::vector<uint64_t> All;
    All.reserve(Objects.size());
    for (const auto &Each : Objects)
      All.push_back(Each.first);
    return All;
  }

private:
  mutable std::mutex Mutex;
  std::map<uint64_t, std::shared_ptr<Object>> Objects;
};

} // namespace headroom::soft_hsa
