#include "soft_hsa/memory/host_mappings.h"

#include "llvm/ADT/STLExtras.h"

#include <fstream>
#include <string>

namespace headroom::soft_hsa {

using emulator::Region;

Region HostMappings::find(uint64_t Address) {
  std::lock_guard Lock(Mutex);
  if (search(Address).Rights == Region::Access::None)
    read();
  return search(Address);
}

void HostMappings::forget() {
  std::lock_guard Lock(Mutex);
  Readable.clear();
}

void HostMappings::read() {
  Readable.clear();
  std::ifstream Maps("/proc/self/maps");
  Region Each;
  char Dash = 0;
  std::string Rights;
  while (Maps >> std::hex >> Each.Begin >> Dash >> Each.End && std::getline(Maps, Rights)) {
    Each.Host = reinterpret_cast<std::byte *>(Each.Begin);
    Each.Rights = Rights.starts_with(" rw") ? Region::Access::ReadWrite : Region::Access::ReadOnly;
    if (Rights.starts_with(" r"))
      Readable.push_back(Each);
  }
}

Region HostMappings::search(uint64_t Address) const {
  auto Found =
      llvm::partition_point(Readable, [&](const Region &Each) { return Each.End <= Address; });
  return Found != Readable.end() && Found->Begin <= Address ? *Found : Region{};
}

} // namespace headroom::soft_hsa
