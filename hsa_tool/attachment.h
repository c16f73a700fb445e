// The tool while a runtime has it loaded, and its stand-ins in that runtime's tables.
#pragma once

#include "hsa_tool/queue.h"

namespace headroom::hsa_tool {

/// All that exists between OnLoad and OnUnload. The members are destroyed from the last.
struct Attachment {
  /// The tables as they were. The tool's own calls go through these, and so past its hooks.
  CoreApiTable Core;
  AmdExtTable Amd;
  hsa::Api Hsa{};
  bool IsSoftware = false;

  std::once_flag Started{};
  std::unique_ptr<Tool> Shared{};
  Catalogue Known{Core};

  /// Taken before any other lock of the tool's.
  std::mutex Mutex{};
  std::map<const hsa_queue_t *, std::unique_ptr<Queue>> Queues{};
  /// By the GPU. ROCr has one for all who ask, which destroying an intercepted one would free.
  std::map<const Device *, hsa_queue_t *> CooperativeQueues{};
  unsigned QueuesMade = 0;
  std::atomic_flag HasFinished{};
};

/// Null outside those two calls.
inline std::unique_ptr<Attachment> Attached;

/// These replace functions of the table with ones that tell Attached, and then call its copy.
void hookQueues(CoreApiTable &Core);
void hookCode(CoreApiTable &Core);

/// Prints the summary, once: at hsa_shut_down, or at exit for a client that never calls that.
void finish();

} // namespace headroom::hsa_tool
