#include "launch/trace.h"

#include "launch/launch.h"
#include "support/host_limits.h"
#include "support/message.h"
#include "support/surroundings.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace headroom {

static constexpr StringLiteral Opening = "{\"traceEvents\":[";
static constexpr StringLiteral Closing = "\n]}\n";
static constexpr unsigned FirstCopyTrack = 1000;

/// Never gives 0, 1 or 2: if the program was started with one closed, its output would land there.
static int openAboveStandardStreams(const std::string &Path) {
  int Lowest = open(Path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
  if (Lowest < 0 || Lowest > STDERR_FILENO)
    return Lowest;
  int Moved = fcntl(Lowest, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(Lowest);
  return Moved;
}

Expected<std::unique_ptr<Trace>> Trace::create(StringRef Wanted) {
  std::string Path = pathForRank(Wanted);
  int Descriptor = openAboveStandardStreams(Path);
  if (Descriptor >= 0 && flock(Descriptor, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
    close(Descriptor);
    Path = withTag(Path, "pid" + Twine(getpid()));
    Descriptor = openAboveStandardStreams(Path);
  }

  std::unique_ptr<Trace> Created(new Trace(Descriptor));
  if (Descriptor >= 0 && !ftruncate(Descriptor, 0) && Created->append(Opening))
    return Created;
  std::string Cause = sys::StrError();
  LimitText Limit = explainAnyHostLimit();
  return createStringError(
      "HEADROOM_TRACE: cannot write " + Path + ": " + Cause +
      (Limit.empty() ? "\n  give the path of a regular file in a folder that you can write"
                     : Limit.str()));
}

static json::Object kernelEvent(const Launch &Launched, bool Finished) {
  const KernelFacts &Code = *Launched.Kernel;
  json::Object Details{{"teams", Launched.Size.Teams},
                       {"threads", Launched.Size.Threads},
                       {"grid", Launched.Size.workItems()},
                       {"mode", omp::modeName(Code.Mode)},
                       {"lds_bytes", Launched.LdsBytes},
                       {"stack_bytes", Launched.programStack()},
                       {"stack_reason", json::fixUTF8(Launched.stackReason())},
                       {"scratch_bytes", Launched.Scratch.Bytes},
                       {"finished", Finished}};
  return json::Object{{"name", json::fixUTF8(demangle(Code.Info.Name))},
                      {"cat", "kernel"},
                      {"args", std::move(Details)}};
}

Trace::Track Trace::trackOf(const Launch &Launched, Packet Sent) {
  return {Launched.Kernel->Device.Number, Sent.QueueIndex + 1,
          formatv("queue {0}", Sent.QueueIndex)};
}

void Trace::addRunningKernel(const Launch &Launched, Packet Sent, double Begin) {
  Track On = trackOf(Launched, Sent);
  json::Object Event = kernelEvent(Launched, /*Finished=*/false);
  Event["ph"] = "B";
  std::scoped_lock Lock(Mutex);
  place(On, Begin, Event);
  Running[{Sent.Id, On.DeviceNumber, On.Id}] = formatv(",\n{0}", json::Value(std::move(Event)));
  // A track's name has come first, or else the file cannot grow.
  if (End > Opening.size())
    appendOrWarn("");
}

void Trace::addKernel(const Launch &Launched, Packet Sent, Span Time, bool Finished) {
  Track On = trackOf(Launched, Sent);
  std::scoped_lock Lock(Mutex);
  Running.erase({Sent.Id, On.DeviceNumber, On.Id});
  addSpan(On, Time, kernelEvent(Launched, Finished));
}

void Trace::addCopy(int DeviceNumber, Direction Way, uint64_t Bytes, Span Time) {
  constexpr const char *Names[] = {"copy to device", "copy from device", "copy between devices"};
  auto Index = static_cast<unsigned>(Way);
  std::scoped_lock Lock(Mutex);
  addSpan({DeviceNumber, FirstCopyTrack + Index, Names[Index]}, Time,
          json::Object{
              {"name", Names[Index]}, {"cat", "copy"}, {"args", json::Object{{"bytes", Bytes}}}});
}

void Trace::place(const Track &On, double Begin, json::Object &Event) {
  // Viewers show each device as a process, and take process 0 for the idle task.
  int Process = On.DeviceNumber + 1;
  auto Label = [&](const char *Kind, const std::string &Name) {
    addEvent(json::Object{{"ph", "M"},
                          {"name", Kind},
                          {"pid", Process},
                          {"tid", On.Id},
                          {"args", json::Object{{"name", Name}}}});
  };
  if (NamedTracks.insert({Process, 0}).second)
    Label("process_name", formatv("device {0}", On.DeviceNumber));
  if (NamedTracks.insert({Process, On.Id}).second)
    Label("thread_name", On.Name);

  Event["pid"] = Process;
  Event["tid"] = On.Id;
  Event["ts"] = Begin;
}

void Trace::addSpan(const Track &On, Span Time, json::Object Event) {
  place(On, Time.Begin, Event);
  Event["ph"] = "X";
  Event["dur"] = Time.End - Time.Begin;
  addEvent(std::move(Event));
}

void Trace::addEvent(json::Object Event) {
  StringRef Separator = End == Opening.size() ? "\n" : ",\n";
  appendOrWarn(formatv("{0}{1}", Separator, json::Value(std::move(Event))).str());
}

void Trace::appendOrWarn(StringRef Text) {
  if (append(Text))
    return;
  warnOnce("HEADROOM_TRACE lacks events: the file cannot grow, as when its disk is full");
  Running.clear();
  FileSize = End + Closing.size();
  if (ftruncate(File, FileSize) == 0)
    append("");
}

bool Trace::append(StringRef Text) {
  // They are written anew with every event. Those that hold up the others are among the oldest.
  constexpr size_t MostRunning = 16;
  std::string Tail = Text.str();
  for (auto [Index, Event] : zip(seq(MostRunning), make_second_range(Running)))
    Tail += Event;
  Tail += Closing;
  // Spaces cover what is left of a longer tail, so that one write keeps the file valid.
  Tail.resize(std::max<size_t>(Tail.size(), FileSize - End), ' ');
  if (pwrite(File, Tail.data(), Tail.size(), End) != static_cast<ssize_t>(Tail.size()))
    return false;
  FileSize = End + Tail.size();
  End += Text.size();
  return true;
}

} // namespace headroom
