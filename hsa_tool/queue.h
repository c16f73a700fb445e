// One of a client's queues: its launches pass through here, and so do its failures.
#pragma once

#include "hsa_tool/catalogue.h"
#include "hsa_tool/stopwatch.h"

namespace headroom::hsa_tool {

/// The runtime calls the static members, with the queue as their context. A failure that Headroom
/// can explain ends the process there, with no lock held: a client would abort without a flush.
class Queue {
public:
  struct ErrorHandler {
    void (*Callback)(hsa_status_t, hsa_queue_t *, void *);
    void *Context;
  };

  /// BeforeEnd runs after the report of such a failure.
  Queue(Tool &Shared, Catalogue &Known, Device &Owner, unsigned Index, ErrorHandler Client,
        void (*BeforeEnd)())
      : Shared(Shared), Known(Known), Owner(Owner), Client(Client), BeforeEnd(BeforeEnd),
        Times(Shared, Owner, Index) {}
  ~Queue() { Owner.DeepQueues -= IsDeep; }

  static void onPackets(const void *Packets, uint64_t Count, uint64_t FirstId, void *Context,
                        hsa_amd_queue_intercept_packet_writer Write);
  static void onError(hsa_status_t Status, hsa_queue_t *Source, void *Context);
  static void onKernelEnd(const diagnostics::KernelReport &Report, void *Context);

  /// As Stopwatch::finish().
  void finishTiming() { Times.finish(); }

private:
  void send(Packet Sent, uint64_t Id, hsa_amd_queue_intercept_packet_writer Write);
  std::string describeLastLaunch();
  [[noreturn]] void fail(const llvm::Twine &Report) const;

  Tool &Shared;
  Catalogue &Known;
  Device &Owner;
  const ErrorHandler Client;
  void (*const BeforeEnd)();
  Stopwatch Times;
  /// The runtime passes one queue's packets on one thread at a time, so this needs no lock.
  bool IsDeep = false;

  std::mutex Mutex;
  /// The last kernel of the program's own, and its launch.
  std::weak_ptr<Kernel> LastKernel;
  Launch Last;
};

} // namespace headroom::hsa_tool
