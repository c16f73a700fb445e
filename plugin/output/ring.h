// The host's end of the ring through which kernels print.
#pragma once

#include "include/output_buffer.h"
#include "plugin/output/record.h"

#include "llvm/ADT/StringSet.h"

#include <atomic>
#include <mutex>

namespace headroom::plugin {

class OutputRing {
public:
  /// The memory that a ring needs to hold Capacity bytes of records.
  static uint64_t memoryNeeded(uint64_t Capacity);

  /// Memory is fine-grained, 8-byte aligned, and at the same address for kernels: that address is
  /// what OutputBufferSymbol must hold. Capacity is from 1 to LargestOutputCapacity.
  OutputRing(void *Memory, uint64_t Capacity, OutputFiles Destination = {});

  /// Prints and flushes every finished record, each thread's in order, and reports those that were
  /// dropped. Any thread may call, while kernels run too. With nothing to print it takes no lock.
  void drain();

private:
  void printFinishedRecords();
  void print(uint64_t Slot, uint64_t Length);
  void reportDropped();

  // Kernels can write to Shared, so the layout is kept here too.
  OutputBuffer &Shared;
  const uint64_t SlotCount;
  uint32_t *const Tags;
  char *const Slots;
  const OutputFiles Files;

  std::mutex Mutex;
  /// The slots before this one have been given back. Written under Mutex.
  std::atomic<uint64_t> Emptied = 0;
  llvm::StringSet<> Complaints;
};

} // namespace headroom::plugin
