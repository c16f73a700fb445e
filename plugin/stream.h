// The copies and launches of one construct, which the device carries out in order.
#pragma once

#include "plugin/queue.h"
#include "plugin/reduction_space.h"

namespace headroom::plugin {

class Device;

/// Each operation waits, on the device, for the signal of the one before it. So the host waits only
/// for the last, and then does what is left of each itself, with no callback and no other thread.
/// Signals and buffers are reused: a warm stream allocates nothing.
///
/// One thread at a time may use a stream. Only finishThrough() may be called by others meanwhile.
/// A failure on the device ends the process, so no call reports one.
class Stream {
public:
  /// The host's side of a copy, and what to do about it afterwards.
  struct HostBuffer {
    /// The program's memory.
    void *Address = nullptr;
    /// A block of the platform's staging memory, which the stream releases. After a download it
    /// first copies the bytes to Address.
    void *Staging = nullptr;
    /// Whether the stream is to release a pin of Address.
    bool IsPinned = false;
  };

  struct Copy {
    Direction Way = Direction::ToDevice;
    /// The GPU can reach both.
    void *To = nullptr;
    const void *From = nullptr;
    uint64_t Bytes = 0;
    HostBuffer Host{};
    /// Between devices: the one that holds To.
    hsa_agent_t Peer{};
  };

  explicit Stream(Device &Home);

  Device &device() const { return Owner; }
  ReductionSpace &reductionSpace() { return Reductions; }

  /// Bytes is not 0.
  void copy(const Copy &Wanted);

  /// Fills in the packet's signal. Its arguments are a block of the platform's kernarg memory,
  /// which the stream releases.
  void launch(hsa_kernel_dispatch_packet_t Packet, const Launch &Launched);

  /// Whether a download has yet to write any of this host memory.
  bool willWrite(const void *Address, uint64_t Bytes);

  void finish();
  /// Finishes if that takes no waiting, and returns whether it did.
  bool tryFinish();

  /// Names all the work that has been added so far. It stays valid when the stream is reused.
  uint64_t mark() const { return First + Count; }
  void finishThrough(uint64_t Mark);

private:
  struct Operation {
    hsa_signal_t Signal{};
    /// For a copy; Bytes is 0 otherwise.
    Copy Copied{};
    /// For a launch.
    Launch Launched{};
    Queue *Ring = nullptr;
    uint64_t PacketId = 0;
    void *Arguments = nullptr;
  };

  /// Waits if the stream is at its limits. Returns with Mutex held.
  std::unique_lock<std::mutex> makeRoom();
  /// Arms a new last operation, and returns the signal that it must wait for, if any.
  hsa_signal_t append();
  bool completesWithin(size_t Index, uint64_t Microseconds, hsa_wait_state_t Manner);
  void waitFor(size_t Index);
  void failIfCopyFailed(size_t Index);
  /// The work before Mark is complete, and Mutex is held.
  void retireThrough(uint64_t Mark);
  void retire(const Operation &Done);
  void recycle();

  Device &Owner;
  Platform &Shared;
  ReductionSpace Reductions;
  /// Only the stream's user adds operations or changes these, with Mutex held. It may therefore
  /// read them, and wait for their signals, without it.
  std::vector<Operation> Operations;
  size_t Count = 0;
  /// The mark at which Operations[0] was added.
  uint64_t First = 0;
  uint64_t StagedBytes = 0;
  bool HasDownloads = false;

  std::mutex Mutex;
  /// The mark up to which all is done. Its release publishes downloaded bytes to other threads.
  std::atomic<uint64_t> Retired = 0;
};

/// A point in a stream's work, for other streams to wait for. libomptarget records one after the
/// copies of a mapped variable, so that another thread that maps it meanwhile sees them done.
struct Event {
  Stream *Source = nullptr;
  uint64_t Mark = 0;
};

} // namespace headroom::plugin
