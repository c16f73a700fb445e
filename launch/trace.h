// HEADROOM_TRACE's file: a timeline in Chrome's trace format, which Perfetto opens.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <memory>
#include <mutex>
#include <set>

namespace llvm::json {
class Object;
} // namespace llvm::json

namespace headroom {

struct Launch;

enum class Direction { ToDevice, FromDevice, BetweenDevices };

/// Each event is written at once, with the brackets that close the file, so the file is valid JSON
/// however the process ends. Any thread may call.
class Trace {
public:
  /// In microseconds of HSA's system clock, which all devices and processes of a machine share.
  struct Span {
    double Begin = 0;
    double End = 0;

    static Span ofTicks(uint64_t First, uint64_t Last, uint64_t TicksPerSecond) {
      double MicrosecondsPerTick = 1e6 / static_cast<double>(TicksPerSecond);
      return {First * MicrosecondsPerTick, Last * MicrosecondsPerTick};
    }
    static uint64_t inNanoseconds(double Time) { return static_cast<uint64_t>(Time * 1e3); }
  };

  /// Under MPI the rank goes into the name. So does the process id, if another process is writing
  /// the file.
  static llvm::Expected<std::unique_ptr<Trace>> create(llvm::StringRef Path);

  struct Packet {
    unsigned QueueIndex = 0;
    uint64_t Id = 0;
  };

  /// Stays at the file's end, as an event that has begun, until addKernel() replaces it. So it is
  /// there if the process is killed.
  void addRunningKernel(const Launch &Launched, Packet Sent, double Begin);
  /// A kernel is unfinished if it was in flight at a failure. Its span is then from submission on.
  void addKernel(const Launch &Launched, Packet Sent, Span Time, bool Finished);
  void addCopy(int DeviceNumber, Direction Way, uint64_t Bytes, Span Time);

private:
  struct Track {
    int DeviceNumber = 0;
    unsigned Id = 0;
    std::string Name;
  };

  explicit Trace(int Descriptor) : File(Descriptor) {}

  static Track trackOf(const Launch &Launched, Packet Sent);

  // Mutex is held in these.
  void place(const Track &On, double Begin, llvm::json::Object &Event);
  void addSpan(const Track &On, Span Time, llvm::json::Object Event);
  void addEvent(llvm::json::Object Event);
  void appendOrWarn(llvm::StringRef Text);
  bool append(llvm::StringRef Text);

  const int File;
  std::mutex Mutex;
  /// Where the events that will stay end, and where the file does.
  uint64_t End = 0;
  uint64_t FileSize = 0;
  /// By packet, device and track.
  std::map<std::tuple<uint64_t, int, unsigned>, std::string> Running;
  std::set<std::pair<int, unsigned>> NamedTracks;
};

} // namespace headroom
