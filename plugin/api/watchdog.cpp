#include "plugin/api/watchdog.h"

#include "launch/fault_text.h"
#include "plugin/api/failure.h"
#include "support/threads.h"

#include <map>
#include <thread>

using namespace llvm;

namespace headroom::plugin {

/// HSA does not tell when a kernel starts. It has by the time that it is the oldest in its queue
/// and waits for nothing, so a limit is never cut short.
[[noreturn]] static void watchQueues(std::deque<Device> &Devices, Seconds Limit) {
  using Clock = std::chrono::steady_clock;
  std::map<const Queue *, std::pair<uint64_t, Clock::time_point>> FirstSeen;
  while (true) {
    std::this_thread::sleep_for(std::clamp(Limit / 10, Seconds(0.001), Seconds(0.1)));
    for (Device &Owner : Devices)
      for (Queue *Ring : Owner.queues()) {
        std::optional<Queue::Entry> Oldest = Ring->oldestStarted();
        if (!Oldest)
          continue;
        auto [Seen, IsNew] = FirstSeen.try_emplace(Ring);
        if (IsNew || Seen->second.first != Oldest->PacketId)
          Seen->second = {Oldest->PacketId, Clock::now()};
        else if (Clock::now() - Seen->second.second > Limit)
          fail(explainTimeout(Oldest->Launched, Limit));
      }
  }
}

Error startWatchdog(std::deque<Device> &Devices, Seconds Limit) {
  return startThread([&Devices, Limit] { watchQueues(Devices, Limit); });
}

} // namespace headroom::plugin
