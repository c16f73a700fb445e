// What the HSA entry points share. Each checks its arguments as ROCr does, and hands the work on.
#pragma once

#include "include/hsa_tables.h"
#include "soft_hsa/system.h"

#include <cstring>

/// Begins an entry point: declares Runtime, or returns if hsa_init has not been called.
#define REQUIRE_RUNTIME()                                                                          \
  System *Runtime = System::current();                                                             \
  if (!Runtime)                                                                                    \
  return HSA_STATUS_ERROR_NOT_INITIALIZED

namespace headroom::soft_hsa::api {

// What the tables point to, until a tool changes them.
// NOLINTNEXTLINE(bugprone-macro-parentheses, readability-identifier-naming): HSA's own names.
#define DEFINED(Table, Name) decltype(::Name) Name;
#include "soft_hsa/api/functions.def"

/// Says once that the software GPU has no such function or attribute, and returns Status.
hsa_status_t lacks(const llvm::Twine &What, hsa_status_t Status = HSA_STATUS_ERROR);

/// For an attribute that has no answer. One beyond Newest is for a later ROCr, and clients probe.
inline hsa_status_t lacksAttribute(const char *Kind, int Attribute, int Newest) {
  constexpr hsa_status_t Unknown = HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return Attribute > Newest
             ? Unknown
             : lacks(llvm::Twine(Kind) + " attribute 0x" + llvm::Twine::utohexstr(Attribute),
                     Unknown);
}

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

} // namespace headroom::soft_hsa::api
