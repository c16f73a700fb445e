// One GPU: its memory, its queues and its copy engines.
#pragma once

#include "launch/site.h"
#include "plugin/memory/kernel_output.h"
#include "plugin/rules/grid.h"
#include "plugin/submit/copy_engine.h"
#include "plugin/submit/queue.h"
#include "plugin/submit/scratch_ledger.h"

namespace headroom::plugin {

/// Any thread may call. Queues are created as concurrent work needs them, so a device that is never
/// used costs nothing.
class Device {
public:
  /// A dispatch that has been submitted.
  struct Receipt {
    Queue *Ring = nullptr;
    uint64_t PacketId = 0;
  };

  /// OpenMpNumber is the program's number for it.
  Device(Platform &Common, const hsa::Gpu &Agent, int OpenMpNumber, Queue::ErrorHandler OnError);

  Platform &platform() const { return Shared; }
  LaunchSite site() const { return {Shared.Hsa, Shared.Agents.Cpu, gpu(), Shared.Chosen}; }
  const hsa::Gpu &gpu() const { return Gpu; }
  const DeviceName &name() const { return Name; }
  /// Only before the device is used.
  void setNumber(int OpenMpNumber) { Name.Number = OpenMpNumber; }
  const DeviceLimits &limits() const { return Limits; }
  uint64_t stackBudget() const { return headroom::stackBudget(Gpu.MemoryBytes, MostQueues); }

  /// Relaxed, as a pointer into an image reaches a launch only after the image was counted.
  void countImages(int Added) { Images.fetch_add(Added, std::memory_order_relaxed); }
  unsigned imageCount() const { return Images.load(std::memory_order_relaxed); }

  DeviceMemory &memory() { return Memory; }
  ScratchLedger &scratch() { return Scratch; }
  /// ROCr sends copies between devices the way of those to the host.
  CopyEngine &engine(Direction Way) { return Way == Direction::ToDevice ? Uploads : Downloads; }

  /// Set up when an image first needs it.
  llvm::Expected<KernelOutput &> openOutput();
  /// Null until then.
  KernelOutput *output() const { return Output.load(std::memory_order_acquire); }

  /// As Queue::submit(), on an idle queue if there can be one, or else on the least used.
  llvm::Expected<Receipt> submit(const hsa_kernel_dispatch_packet_t &Packet,
                                 hsa_signal_t Dependency, const Launch &Launched);
  void retire(Receipt Done, const Launch &Launched);

  std::vector<Queue *> queues();

private:
  llvm::Expected<Queue &> claimQueue(unsigned UsableCount);
  void confineScratchTo(unsigned QueueCount);

  Platform &Shared;
  const hsa::Gpu &Gpu;
  DeviceName Name;
  const DeviceLimits Limits;
  const unsigned MostQueues;
  const Queue::ErrorHandler OnQueueError;
  DeviceMemory Memory;
  ScratchLedger Scratch;
  CopyEngine Uploads;
  CopyEngine Downloads;
  std::atomic<unsigned> Images = 0;

  std::mutex OutputMutex;
  std::unique_ptr<KernelOutput> OwnedOutput;
  std::atomic<KernelOutput *> Output = nullptr;

  /// Held while a launch with stacks chooses its queue and is submitted.
  std::mutex ScratchMutex;
  /// The queues from here on hold no such launch.
  unsigned QueuesWithScratch = 0;

  std::mutex QueuesMutex;
  std::vector<std::unique_ptr<Queue>> Queues;
};

} // namespace headroom::plugin
