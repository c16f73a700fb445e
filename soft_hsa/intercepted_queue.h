// A ring whose packets pass through tools' handlers on their way to a real queue.
#pragma once

#include "include/hsa_tables.h"
#include "soft_hsa/queue.h"

namespace headroom::soft_hsa {

/// Handlers get one packet at a time, in order, and as on ROCr the last to be added gets it first.
/// They run on the thread that rings the doorbell, or on one of ours once the real queue has been
/// full. Any thread may call.
class InterceptedQueue : public std::enable_shared_from_this<InterceptedQueue> {
public:
  explicit InterceptedQueue(std::shared_ptr<Queue> Behind);

  hsa_queue_t *ring() { return &Front.hsa_queue; }
  void addHandler(hsa_amd_queue_intercept_handler Handler, void *Context);
  /// Call before the real queue is closed.
  void close();

private:
  using Packet = hsa_kernel_dispatch_packet_t;

  /// What handlers write through. It has no argument for the queue, so that is the thread's.
  static void passOn(const void *Packets, uint64_t Count);
  void ringDoorbell();
  // These are called with Mutex held. They return false if the real queue is full.
  bool readPackets();
  bool forwardPackets();

  amd_queue_t Front{};
  const std::shared_ptr<Queue> Real;
  std::vector<Packet> Slots;

  std::mutex Mutex;
  std::vector<std::pair<hsa_amd_queue_intercept_handler, void *>> Handlers;
  /// How many handlers have yet to see the packet that is being read.
  size_t HandlersLeft = 0;
  std::deque<Packet> Rewritten;
  bool IsRetrying = false;
  bool IsClosed = false;
};

} // namespace headroom::soft_hsa
