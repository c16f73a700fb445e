// One code object, as the HSA runtime holds it on a device.
#pragma once

#include "launch/site.h"

namespace headroom {

class LoadedCode {
public:
  explicit LoadedCode(const LaunchSite &Site) : Hsa(Site.Hsa), Gpu(Site.Gpu.Agent) {}
  LoadedCode(const LoadedCode &) = delete;
  /// None of its kernels is running.
  ~LoadedCode();

  /// Call once. Bytes must stay in memory for as long as its kernels are launched.
  hsa_status_t load(llvm::ArrayRef<uint8_t> Bytes);
  hsa_status_t findSymbol(const llvm::Twine &Name, hsa_executable_symbol_t &Found) const;

private:
  const hsa::Api &Hsa;
  const hsa_agent_t Gpu;
  hsa_code_object_reader_t Reader{};
  hsa_executable_t Handle{};
};

} // namespace headroom
