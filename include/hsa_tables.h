// ROCr's interface for tools: the tables through which every HSA call goes, and intercepted queues.
#pragma once

// Without this, the header looks for its neighbours in a folder that is not installed.
#define AMD_INTERNAL_BUILD
#include <hsa/hsa_api_trace.h>
#undef AMD_INTERNAL_BUILD

namespace headroom {

/// Lists the tools that hsa_init loads, with spaces between them. Quotes and backslashes escape.
inline constexpr char ToolsVariable[] = "HSA_TOOLS_LIB";
inline constexpr char OwnToolName[] = "libheadroom_hsa_tool.so";

/// The data for the error callback of a queue whose client sizes and guards its own stacks, as
/// Headroom's plugin does. Headroom's tool leaves such a queue alone.
inline void *const KeepsOwnStacks = reinterpret_cast<void *>(0x6865'6164'726f'6f6d);

} // namespace headroom
