// What the HSA runtime calls: the tool's start and end, and its stand-ins in the runtime's tables.

#include "hsa_tool/queue.h"
#include "support/ending.h"
#include "support/fork.h"
#include "support/loaded_object.h"
#include "support/message.h"

#include <dlfcn.h>

using namespace llvm;

namespace headroom::hsa_tool {
namespace {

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

std::unique_ptr<Attachment> Attached;

void finishTiming() {
  std::scoped_lock Lock(Attached->Mutex);
  for (std::unique_ptr<Queue> &Each : make_second_range(Attached->Queues))
    Each->finishTiming();
  // A mistyped pattern may be the very cause of a failure.
  Attached->Shared->warnAboutUnusedPatterns();
}

/// At hsa_shut_down, or at exit for a client that never calls that.
void finish() {
  if (!Attached || !Attached->Shared || wasForked() || Attached->HasFinished.test_and_set())
    return;
  yieldToEnding();
  finishTiming();
  if (Summary *Totals = Attached->Shared->Totals.get()) {
    flushStdoutIfFree();
    tellUser(Totals->describe());
  }
}

Tool &startedTool() {
  std::call_once(Attached->Started, [] {
    explainInternalFailures();
    watchForFork();
    if (Error Failure =
            Tool::create(Attached->Hsa, Attached->IsSoftware).moveInto(Attached->Shared))
      endProcess(toMessage(std::move(Failure)));
    // By now the client has started, so this runs before the client's own handlers.
    std::atexit(finish);
  });
  return *Attached->Shared;
}

hsa_status_t createQueue(hsa_agent_t Agent, uint32_t Size, hsa_queue_type32_t Type,
                         void (*Callback)(hsa_status_t, hsa_queue_t *, void *), void *Context,
                         uint32_t PrivateHint, uint32_t GroupHint, hsa_queue_t **Out) {
  Attachment &All = *Attached;
  Device *Owner = Context == KeepsOwnStacks || !Out ? nullptr : startedTool().findDevice(Agent);
  if (!Owner)
    return All.Core.hsa_queue_create_fn(Agent, Size, Type, Callback, Context, PrivateHint,
                                        GroupHint, Out);

  std::scoped_lock Lock(All.Mutex);
  bool IsCooperative = Type == HSA_QUEUE_TYPE_COOPERATIVE;
  if (IsCooperative && All.CooperativeQueues.contains(Owner)) {
    *Out = All.CooperativeQueues[Owner];
    return HSA_STATUS_SUCCESS;
  }
  auto Made = std::make_unique<Queue>(*All.Shared, All.Known, *Owner, All.QueuesMade++,
                                      Queue::ErrorHandler{Callback, Context}, finishTiming);
  hsa_status_t Status = All.Amd.hsa_amd_queue_intercept_create_fn(
      Agent, Size, Type, Queue::onError, Made.get(), PrivateHint, GroupHint, Out);
  if (Status)
    return Status;
  Status = All.Amd.hsa_amd_queue_intercept_register_fn(*Out, Queue::onPackets, Made.get());
  if (!Status && All.Shared->timesKernels())
    Status = All.Hsa.hsa_amd_profiling_set_profiler_enabled(*Out, 1);
  if (All.Hsa.Diagnostics)
    All.Hsa.Diagnostics->ObserveQueue(*Out, Queue::onKernelEnd, Made.get());
  if (IsCooperative)
    All.CooperativeQueues[Owner] = *Out;
  All.Queues[*Out] = std::move(Made);
  return Status;
}

hsa_status_t destroyQueue(hsa_queue_t *Handle) {
  Attachment &All = *Attached;
  std::unique_lock Lock(All.Mutex);
  if (is_contained(make_second_range(All.CooperativeQueues), Handle))
    return HSA_STATUS_SUCCESS;
  auto Taken = All.Queues.extract(Handle);
  Lock.unlock();
  if (Taken)
    Taken.mapped()->finishTiming();
  return All.Core.hsa_queue_destroy_fn(Handle);
}

void hookCodeObjects(CoreApiTable &Core) {
  Core.hsa_code_object_reader_create_from_memory_fn = [](const void *Bytes, size_t Size,
                                                         hsa_code_object_reader_t *Out) {
    hsa_status_t Status =
        Attached->Core.hsa_code_object_reader_create_from_memory_fn(Bytes, Size, Out);
    if (!Status)
      Attached->Known.addFile(Out->handle, {static_cast<const char *>(Bytes), Size});
    return Status;
  };
  Core.hsa_code_object_reader_create_from_file_fn = [](int File, hsa_code_object_reader_t *Out) {
    hsa_status_t Status = Attached->Core.hsa_code_object_reader_create_from_file_fn(File, Out);
    if (Status)
      return Status;
    if (auto Read = MemoryBuffer::getOpenFile(File, "", /*FileSize=*/-1))
      Attached->Known.addFile(Out->handle, (*Read)->getBuffer());
    return Status;
  };
  Core.hsa_code_object_deserialize_fn = [](void *Bytes, size_t Size, const char *Options,
                                           hsa_code_object_t *Out) {
    hsa_status_t Status = Attached->Core.hsa_code_object_deserialize_fn(Bytes, Size, Options, Out);
    if (!Status)
      Attached->Known.addFile(Out->handle, {static_cast<const char *>(Bytes), Size});
    return Status;
  };
  Core.hsa_code_object_reader_destroy_fn = [](hsa_code_object_reader_t Reader) {
    Attached->Known.dropFile(Reader.handle);
    return Attached->Core.hsa_code_object_reader_destroy_fn(Reader);
  };
  Core.hsa_code_object_destroy_fn = [](hsa_code_object_t Object) {
    Attached->Known.dropFile(Object.handle);
    return Attached->Core.hsa_code_object_destroy_fn(Object);
  };
}

void hookExecutables(CoreApiTable &Core) {
  Core.hsa_executable_load_agent_code_object_fn = [](hsa_executable_t Into, hsa_agent_t Gpu,
                                                     hsa_code_object_reader_t Reader,
                                                     const char *Options,
                                                     hsa_loaded_code_object_t *Out) {
    hsa_status_t Status =
        Attached->Core.hsa_executable_load_agent_code_object_fn(Into, Gpu, Reader, Options, Out);
    if (!Status)
      Attached->Known.load(Into, Gpu, Reader.handle);
    return Status;
  };
  Core.hsa_executable_load_code_object_fn = [](hsa_executable_t Into, hsa_agent_t Gpu,
                                               hsa_code_object_t Object, const char *Options) {
    hsa_status_t Status =
        Attached->Core.hsa_executable_load_code_object_fn(Into, Gpu, Object, Options);
    if (!Status)
      Attached->Known.load(Into, Gpu, Object.handle);
    return Status;
  };
  Core.hsa_executable_freeze_fn = [](hsa_executable_t Handle, const char *Options) {
    hsa_status_t Status = Attached->Core.hsa_executable_freeze_fn(Handle, Options);
    if (!Status)
      Attached->Known.freeze(Handle);
    return Status;
  };
  Core.hsa_executable_destroy_fn = [](hsa_executable_t Handle) {
    Attached->Known.destroy(Handle);
    return Attached->Core.hsa_executable_destroy_fn(Handle);
  };
}

hsa::Api apiOf(const CoreApiTable &Core, const AmdExtTable &Amd) {
  hsa::Api Hsa;
#define HSA_FUNCTION(Name)                                                                         \
  Hsa.Name = [](const auto &First, const auto &Second) {                                           \
    if constexpr (requires { First.Name##_fn; })                                                   \
      return First.Name##_fn;                                                                      \
    else                                                                                           \
      return Second.Name##_fn;                                                                     \
  }(Core, Amd);
#include "dynamic_hsa/functions.def"
  return Hsa;
}

/// A table grows at its end, and its version holds its size.
template <typename Table> Table copyOf(const Table &Given) {
  Table Copy{};
  std::memcpy(&Copy, &Given, std::min<size_t>(sizeof Copy, Given.version.minor_id));
  return Copy;
}

/// Null unless Table is the software GPU's.
diagnostics::TableGetter findDiagnostics(const void *Table) {
  std::optional<ObjectInMemory> Runtime = objectHolding(Table);
  void *Library = Runtime ? dlopen(Runtime->Path.c_str(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  return reinterpret_cast<diagnostics::TableGetter>(
      Library ? dlsym(Library, diagnostics::TableGetterName) : nullptr);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): ROCr's names.

/// It must not ask for agents: the software GPU chooses them then, and a program's images may come
/// later.
extern "C" [[gnu::visibility("default")]] bool OnLoad(HsaApiTable *Root, uint64_t /*Version*/,
                                                      uint64_t /*FailedCount*/,
                                                      const char *const * /*FailedNames*/) {
  CoreApiTable &Core = *Root->core_;
  if (Attached || Core.version.major_id != HSA_CORE_API_TABLE_MAJOR_VERSION ||
      Root->amd_ext_->version.major_id != HSA_AMD_EXT_API_TABLE_MAJOR_VERSION) {
    warnOnce(
        Twine("other runtimes' kernels get no stack rule and no guard, as ") +
        (Attached ? "the process has two HSA runtimes" : "this ROCr is neither ROCm 6's nor 7's"));
    return false;
  }
  Attached.reset(new Attachment{copyOf(Core), copyOf(*Root->amd_ext_)});
  Attached->Hsa = apiOf(Attached->Core, Attached->Amd);
  if (diagnostics::TableGetter Getter = findDiagnostics(Root)) {
    Attached->IsSoftware = true;
    Attached->Hsa.Diagnostics = Getter(diagnostics::Version);
  }
  Core.hsa_queue_create_fn = createQueue;
  Core.hsa_queue_destroy_fn = destroyQueue;
  hookCodeObjects(Core);
  hookExecutables(Core);
  return true;
}

/// The runtime sets its tables back itself.
extern "C" [[gnu::visibility("default")]] void OnUnload() {
  finish();
  Attached.reset();
}

// NOLINTEND(readability-identifier-naming)

} // namespace headroom::hsa_tool
