// Times one queue's kernels, for HEADROOM_SUMMARY and HEADROOM_TRACE.
#pragma once

#include "hsa_tool/kernel.h"

namespace headroom::hsa_tool {

/// A kernel's own signal is the client's, which may use it again at once. So the kernel goes
/// between two barrier packets with signals of ours. Any thread may call.
class Stopwatch {
public:
  Stopwatch(Tool &Shared, const Device &Owner, unsigned QueueIndex)
      : Shared(Shared), Owner(Owner), QueueIndex(QueueIndex) {}
  /// Its queue has been destroyed.
  ~Stopwatch();

  /// The packets to send in place of Sent.
  llvm::Expected<std::array<Packet, 3>> bracket(const Packet &Sent, uint64_t PacketId,
                                                std::shared_ptr<Kernel> Code,
                                                const Launch &Planned);

  /// Records the kernels that have ended, waiting a moment for each, and the rest as unfinished.
  void finish();

private:
  struct Run {
    std::shared_ptr<Kernel> Code;
    Launch Launched;
    uint64_t PacketId = 0;
    uint64_t SubmitTime = 0;
    std::array<hsa_signal_t, 2> Marks{};
  };

  uint64_t now() const;
  /// Mutex is held. Patience is in HSA's ticks.
  void recordEnded(uint64_t Patience);

  Tool &Shared;
  const Device &Owner;
  const unsigned QueueIndex;
  std::mutex Mutex;
  std::deque<Run> Running;
  std::vector<hsa_signal_t> AllSignals;
  std::vector<hsa_signal_t> FreeSignals;
};

} // namespace headroom::hsa_tool
