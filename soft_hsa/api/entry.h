// What the HSA entry points share. Each checks its arguments as ROCr does, and hands the work on.
#pragma once

#include "soft_hsa/system.h"

#include <hsa/hsa_ext_amd.h>

#include <cstring>

/// Begins an entry point: declares Runtime, or returns if hsa_init has not been called.
#define REQUIRE_RUNTIME()                                                                          \
  System *Runtime = System::current();                                                             \
  if (!Runtime)                                                                                    \
  return HSA_STATUS_ERROR_NOT_INITIALIZED

/// Defines a function as one with a stronger memory order, which is always a valid way to do it.
#define HSA_ALIAS(Name, Stronger) extern "C" [[gnu::alias(#Stronger)]] decltype(Stronger) Name

namespace headroom::soft_hsa {

inline constexpr auto InvalidMemoryPool =
    static_cast<hsa_status_t>(HSA_STATUS_ERROR_INVALID_MEMORY_POOL);

/// Answers a query. The type is spelled out at each call, as it is the attribute's contract.
template <typename Value> hsa_status_t answer(void *Out, std::type_identity_t<Value> Result) {
  std::memcpy(Out, &Result, sizeof(Result));
  return HSA_STATUS_SUCCESS;
}

/// Fills a field of Size characters with Text and zeros.
inline hsa_status_t answerText(void *Out, llvm::StringRef Text, size_t Size) {
  std::memset(Out, 0, Size);
  std::memcpy(Out, Text.data(), std::min(Size, Text.size()));
  return HSA_STATUS_SUCCESS;
}

inline uint64_t addressOf(const void *Pointer) { return reinterpret_cast<uint64_t>(Pointer); }

} // namespace headroom::soft_hsa
