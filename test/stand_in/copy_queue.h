// A copy engine: the SDMA packets that ROCr writes, strictly in order.
#pragma once

#include "test/stand_in/ring.h"

namespace headroom::stand_in {

/// Its indices count bytes.
class CopyQueue final : public Ring {
public:
  using Ring::Ring;

private:
  std::optional<uint64_t> execute(uint64_t Index) override;
  // These return false if the ring is to stop.
  bool copy(uint64_t To, uint64_t From, uint64_t Bytes) const;
  bool copyRows(const uint32_t *Words) const;
  bool poll(uint64_t Address, uint32_t Wanted, uint32_t Mask) const;
  bool add(uint64_t Address, uint64_t Amount) const;
  template <typename Value> bool store(uint64_t Address, Value Stored) const;
};

} // namespace headroom::stand_in
