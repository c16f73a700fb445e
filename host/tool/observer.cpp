#include "host/tool/observer.h"

#include "llvm/Support/Threading.h"

using namespace llvm;

namespace headroom::host {

static ompt_id_t newId() {
  static std::atomic<ompt_id_t> Last = 0;
  return Last.fetch_add(1, std::memory_order_relaxed) + 1;
}

Observer::Observer(Tool &Listener, const Device &On, const void *Caller)
    : Listener(Listener), On(On), Caller(Caller),
      Trace(Listener.tracerOf(On).isRecording() ? &Listener.tracerOf(On) : nullptr) {}

Observer::~Observer() {
  // libomp may have ended the tool while this thread was at work.
  if (!Tool::active())
    return;
  if (Kind)
    tellOfConstruct(ompt_scope_end);
  // ROCr only estimates how the device's clock stands to the host's, and may put work a little
  // outside the construct that has waited for it.
  uint64_t First = Kind && Trace ? Records.front().Time->Begin : 0;
  uint64_t Last = Kind && Trace ? Records.back().Time->Begin : UINT64_MAX;
  for (auto &[Record, Time] : Records) {
    Record.time = std::clamp(Time->Begin, First, Last);
    uint64_t End = std::clamp(Time->End, Record.time, Last);
    if (Record.type == ompt_callback_target_data_op)
      Record.record.target_data_op.end_time = End;
    if (Record.type == ompt_callback_target_submit) {
      Record.record.target_kernel.end_time = End;
      Record.record.target_kernel.granted_num_teams = Time->Teams;
    }
    Trace->add(Record);
  }
}

ompt_record_ompt_t &Observer::addRecord(ompt_callbacks_t Type, const omp::DeviceTime *Time) {
  return Records.emplace_back(Pending{{Type, 0, get_threadid(), Target.value, {}}, Time}).Record;
}

void Observer::begin(ompt_target_t Construct) {
  Kind = Construct;
  Task = Listener.TaskData();
  TargetTask = Listener.TargetTaskData();
  if (!Listener.OnTargetEmi)
    Target.value = newId();
  tellOfConstruct(ompt_scope_begin);
}

void Observer::tellOfConstruct(ompt_scope_endpoint_t End) {
  if (Listener.OnTargetEmi)
    Listener.OnTargetEmi(*Kind, End, On.Number, Task, TargetTask, &Target, Caller);
  else if (Listener.OnTarget)
    Listener.OnTarget(*Kind, End, On.Number, Task, Target.value, Caller);
  if (omp::DeviceTime *Time = newTime()) {
    Time->Begin = now();
    addRecord(ompt_callback_target, Time).record.target = {
        *Kind, End, On.Number, Task ? Task->value : ompt_id_none, Target.value, Caller};
  }
}

void Observer::data(DataOperation &Operation, omp::DeviceTime *Time, function_ref<void()> Work) {
  ompt_id_t Id = newId();
  auto Tell = [&](ompt_scope_endpoint_t End) {
    auto [What, From, FromDevice, To, ToDevice, Bytes] = Operation;
    // The plain callback comes once: before the operation, unless that makes its address.
    bool IsPlainDue = (End == ompt_scope_end) == (What == ompt_target_data_alloc);
    if (Listener.OnDataEmi)
      Listener.OnDataEmi(End, TargetTask, &Target, &Id, What, const_cast<void *>(From), FromDevice,
                         const_cast<void *>(To), ToDevice, Bytes, Caller);
    else if (Listener.OnData && IsPlainDue)
      Listener.OnData(Target.value, Id, What, const_cast<void *>(From), FromDevice,
                      const_cast<void *>(To), ToDevice, Bytes, Caller);
  };

  Tell(ompt_scope_begin);
  uint64_t Start = Trace && !Time ? now() : 0;
  Work();
  if (Start)
    *(Time = newTime()) = {Start, now()};
  Tell(ompt_scope_end);
  if (Trace)
    addRecord(ompt_callback_target_data_op, Time).record.target_data_op = {
        Id,
        Operation.Kind,
        const_cast<void *>(Operation.From),
        Operation.FromDevice,
        const_cast<void *>(Operation.To),
        Operation.ToDevice,
        Operation.Bytes,
        ompt_time_none,
        Caller};
}

void Observer::submit(uint32_t Teams, omp::DeviceTime *Time, function_ref<void()> Work) {
  ompt_id_t Id = newId();
  if (Listener.OnSubmitEmi)
    Listener.OnSubmitEmi(ompt_scope_begin, &Target, &Id, Teams);
  else if (Listener.OnSubmit)
    Listener.OnSubmit(Target.value, Id, Teams);
  Work();
  if (Listener.OnSubmitEmi)
    Listener.OnSubmitEmi(ompt_scope_end, &Target, &Id, Teams);
  if (Trace)
    addRecord(ompt_callback_target_submit, Time).record.target_kernel = {Id, Teams, 0,
                                                                         ompt_time_none};
}

} // namespace headroom::host
