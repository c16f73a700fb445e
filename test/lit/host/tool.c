// An OMPT tool hears of devices, images, constructs, data and kernels, and can trace the device.

// RUN: %clang-generic -DLIBRARY -fPIC -shared %s -o %t.so
// RUN: cp %s %t.c && %clang-generic %t.c -o %t -ldl
// Beside this tool there is none to tell ThreadSanitizer how libomp's helper threads are ordered.
// RUN: %if sanitizer %{ export LIBOMP_USE_HIDDEN_HELPER_TASK=0 %}
// RUN: %if headroom-plugin %{ library=UNLOADS %} %else %{ library=KEEPS %}
// RUN: env FORM=plain %t %t.so | FileCheck %s --check-prefixes CHECK,PLAIN,$library
// RUN: env FORM=emi %t %t.so | FileCheck %s --check-prefixes CHECK,EMI,$library

// CHECK: initialize 0
// CHECK-NEXT: load 0 {{.*}}tool.c.tmp ELF
// CHECK-NEXT: begin enter data
// PLAIN-NEXT: alloc 400
// EMI-NEXT: begin alloc 400
// EMI-NEXT: end alloc 400
// CHECK: to device 400
// CHECK: end enter data
// CHECK-NEXT: begin target
// CHECK: alloc 4
// PLAIN: submit 3
// EMI: begin submit 3
// EMI-NEXT: end submit 3
// CHECK: from device 4
// CHECK: delete 4
// CHECK: end target
// CHECK-NEXT: begin update
// CHECK: from device 400
// CHECK: end update
// CHECK-NEXT: begin target nowait
// CHECK: end target nowait
// CHECK-NEXT: begin exit data
// CHECK: delete 400
// CHECK: end exit data
// CHECK: alloc 8
// CHECK: to device 8
// CHECK: associate 8
// CHECK: disassociate 8
// CHECK: delete
// CHECK: load 0 {{.*}}.so ELF
// CHECK: end target
// UNLOADS-NEXT: unload 0 the latest
// CHECK-NEXT: on_host=0, 0 wrong
// KEEPS-NEXT: unload 0 the latest
// CHECK-NEXT: unload 0 the first
// CHECK-NEXT: finalize 0

// A buffer for one record, one that records do not fill evenly, and one for all.
// RUN: %if headroom-plugin %{ for records in 1 2.5 1000; do \
// RUN:   env RECORDS=$records %t | FileCheck %s --check-prefix TRACE || exit; done %}
// TRACE: flushed: 10 targets, 8 data, 2 kernels, 3 teams
// TRACE-NEXT: paused: 0 targets, 0 data, 0 kernels
// TRACE-NEXT: kernels only: 0 targets, 0 data, 2 kernels
// TRACE-NEXT: large: 0 targets, 4 data, 0 kernels
// TRACE-NEXT: stopped: 0 targets, 0 data, 0 kernels
// TRACE-NEXT: on_host=0, 0 wrong
// TRACE: at the end: 10 targets, 8 data, 2 kernels, 3 teams, 0 wrong
// RUN: %if headroom-plugin %{ env RECORDS=0.5 %t 2>&1 | grep 'gave no buffer of' %}
// RUN: %if upstream-plugin %{ env RECORDS=1 %t | grep 'no tracing' %}

#include <omp.h>

#ifdef LIBRARY
int in_library(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host;
}
#else
#include <dlfcn.h>
#include <omp-tools.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int wrong, on_host = 1, loads;
#define REQUIRE(condition) ((condition) || (++wrong, printf("wrong: %s\n", #condition)))

static ompt_id_t current_target, first_module, latest_module;

static const char *end_name(ompt_scope_endpoint_t end) {
  return end == ompt_scope_begin ? "begin" : "end";
}

static void on_target(ompt_target_t kind, ompt_scope_endpoint_t end, int number, ompt_data_t *task,
                      ompt_id_t id, const void *caller) {
  const char *names[] = {"target", "enter data", "exit data", "update"};
  printf("%s %s%s\n", end_name(end), names[(kind - 1) % 8], kind > 8 ? " nowait" : "");
  REQUIRE(number == 0 && task && caller && id);
  REQUIRE(current_target == (end == ompt_scope_begin ? 0 : id));
  current_target = end == ompt_scope_begin ? id : 0;
}

static void on_data(ompt_id_t target, ompt_id_t id, ompt_target_data_op_t kind, void *from,
                    int from_device, void *to, int to_device, size_t bytes, const void *caller) {
  const char *names[] = {"alloc",  "to device", "from device",
                         "delete", "associate", "disassociate"};
  printf("%s %zu\n", names[kind - 1], bytes);
  REQUIRE(target == current_target && id && caller);
  if (kind == ompt_target_data_transfer_to_device)
    REQUIRE(from && to && from_device == omp_get_initial_device() && to_device == 0);
  if (kind == ompt_target_data_transfer_from_device)
    REQUIRE(from && to && from_device == 0 && to_device == omp_get_initial_device());
}

static void on_submit(ompt_id_t target, ompt_id_t id, unsigned teams) {
  printf("submit %u\n", teams);
  REQUIRE(target == current_target && id);
}

static void on_target_emi(ompt_target_t kind, ompt_scope_endpoint_t end, int number,
                          ompt_data_t *task, ompt_data_t *target_task, ompt_data_t *target,
                          const void *caller) {
  static ompt_id_t own_ids = 1000;
  if (end == ompt_scope_begin)
    target->value = ++own_ids;
  on_target(kind, end, number, task, target->value, caller);
}

static void on_data_emi(ompt_scope_endpoint_t end, ompt_data_t *target_task, ompt_data_t *target,
                        ompt_id_t *id, ompt_target_data_op_t kind, void *from, int from_device,
                        void *to, int to_device, size_t bytes, const void *caller) {
  if (end == ompt_scope_begin)
    *id = 77;
  REQUIRE(*id == 77 && (to || kind != ompt_target_data_alloc || end == ompt_scope_begin));
  printf("%s ", end_name(end));
  on_data(target->value, *id, kind, from, from_device, to, to_device, bytes, caller);
}

static void on_submit_emi(ompt_scope_endpoint_t end, ompt_data_t *target, ompt_id_t *id,
                          unsigned teams) {
  printf("%s ", end_name(end));
  on_submit(target->value, *id, teams);
}

static void on_load(int number, const char *file, int64_t offset, void *in_file, size_t bytes,
                    void *image, void *on_device, uint64_t module) {
  printf("load %d %s %.3s\n", number, file, (char *)image + 1);
  latest_module = module;
  first_module = loads++ ? first_module : module;
}

static void on_unload(int number, uint64_t module) {
  printf("unload %d the %s\n", number,
         module == first_module    ? "first"
         : module == latest_module ? "latest"
                                   : "unknown");
}

static ompt_device_t *device;
static ompt_function_lookup_t find_for_device;
#define CALL(name, ...) ((name##_t)find_for_device(#name))(__VA_ARGS__)

static struct {
  int targets, data, kernels;
  unsigned teams;
} seen;
static double started;
static int lent;

static void lend_buffer(int number, ompt_buffer_t **buffer, size_t *bytes) {
  *bytes = (size_t)(strtod(getenv("RECORDS"), NULL) * sizeof(ompt_record_ompt_t));
  *buffer = malloc(*bytes);
  ++lent;
}

// A construct's copies and its kernel follow each other, between its own two records.
static void read_record(const ompt_record_ompt_t *record) {
  static ompt_device_time_t work_ended, construct_began;
  ompt_device_time_t end = record->time;
  int is_work = 1;
  if (record->type == ompt_callback_target) {
    ++seen.targets;
    is_work = 0;
    if (record->record.target.endpoint == ompt_scope_begin)
      construct_began = record->time;
    REQUIRE(record->time >= work_ended && record->target_id);
  } else if (record->type == ompt_callback_target_data_op) {
    ++seen.data;
    end = record->record.target_data_op.end_time;
    ompt_target_data_op_t kind = record->record.target_data_op.optype;
    is_work = kind != ompt_target_data_alloc && kind != ompt_target_data_delete;
  } else {
    ++seen.kernels;
    end = record->record.target_kernel.end_time;
    if (record->record.target_kernel.granted_num_teams > seen.teams)
      seen.teams = record->record.target_kernel.granted_num_teams;
  }
  REQUIRE(record->time <= end && record->time >= construct_began);
  if (is_work) {
    REQUIRE(record->time >= work_ended);
    work_ended = end;
  }
  // omp_get_wtime counts whole microseconds, and its clock may be slewed.
  REQUIRE(CALL(ompt_translate_time, device, record->time) > started - 1e-3);
  REQUIRE(CALL(ompt_translate_time, device, end) < omp_get_wtime() + 1e-3);
}

static void read_buffer(int number, ompt_buffer_t *buffer, size_t bytes, ompt_buffer_cursor_t at,
                        int is_owned) {
  for (int more = bytes != 0; more;
       more = CALL(ompt_advance_buffer_cursor, device, buffer, bytes, at, &at)) {
    REQUIRE(CALL(ompt_get_record_type, buffer, at) == ompt_record_ompt);
    read_record(CALL(ompt_get_record_ompt, buffer, at));
  }
  if (is_owned)
    free(buffer), --lent;
}

static void report(const char *stage) {
  REQUIRE(!lent);
  printf("%s: %d targets, %d data, %d kernels, %u teams, %d wrong\n", stage, seen.targets,
         seen.data, seen.kernels, seen.teams, wrong);
  memset(&seen, 0, sizeof seen);
}

static void on_initialize(int number, const char *type, ompt_device_t *handle,
                          ompt_function_lookup_t find, const char *documentation) {
  printf("initialize %d %s\n", number, type);
  device = handle;
  find_for_device = find;
}

static void on_finalize(int number) {
  printf("finalize %d\n", number);
  if (started)
    report("at the end");
}

static int start(ompt_function_lookup_t find, int host, ompt_data_t *data) {
  ompt_set_callback_t set = (ompt_set_callback_t)find("ompt_set_callback");
#define SET(event, function) set(ompt_callback_##event, (ompt_callback_t)(function))
  SET(device_initialize, on_initialize);
  SET(device_finalize, on_finalize);
  const char *form = getenv("FORM");
  if (!form)
    return 1;
  SET(device_load, on_load);
  SET(device_unload, on_unload);
  if (!strcmp(form, "emi"))
    SET(target_emi, on_target_emi), SET(target_data_op_emi, on_data_emi),
        SET(target_submit_emi, on_submit_emi);
  else
    SET(target, on_target), SET(target_data_op, on_data), SET(target_submit, on_submit);
  return 1;
}

static void finish(ompt_data_t *data) {}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {start, finish, {0}};
  return &tool;
}

static void constructs(void) {
  int cells[100] = {0};
#pragma omp target enter data map(to : cells)
#pragma omp target teams num_teams(3) map(from : on_host)
  if (omp_get_team_num() == 0)
    on_host = omp_is_initial_device();
#pragma omp target update from(cells)
#pragma omp target nowait map(alloc : cells)
  cells[0] = 1;
#pragma omp taskwait
#pragma omp target exit data map(from : cells)
}

static void routines(void) {
  long value = 0, *block = omp_target_alloc(8, 0);
  omp_target_memcpy(block, &value, 8, 0, 0, 0, omp_get_initial_device());
  omp_target_associate_ptr(&value, block, 8, 0, 0);
  omp_target_disassociate_ptr(&value, 0);
  omp_target_free(block, 0);
}

static void trace(void) {
  if (CALL(ompt_set_trace_ompt, device, 1, 0) != ompt_set_always)
    return (void)puts("no tracing");
  started = omp_get_wtime();
  REQUIRE(CALL(ompt_get_device_num_procs, device) > 0);
  REQUIRE(CALL(ompt_start_trace, device, lend_buffer, read_buffer));
  constructs();
  CALL(ompt_flush_trace, device);
  report("flushed");

  CALL(ompt_pause_trace, device, 1);
  constructs();
  CALL(ompt_pause_trace, device, 0);
  CALL(ompt_flush_trace, device);
  report("paused");

  CALL(ompt_set_trace_ompt, device, 0, 0);
  CALL(ompt_set_trace_ompt, device, 1, ompt_callback_target_submit);
  constructs();
  CALL(ompt_flush_trace, device);
  report("kernels only");

  // Such a copy does not go through the staging buffer.
  static char large[3 << 20];
  CALL(ompt_set_trace_ompt, device, 1, ompt_callback_target_data_op);
#pragma omp target enter data map(to : large)
#pragma omp target exit data map(from : large)
  CALL(ompt_stop_trace, device);
  report("large");
  constructs();
  report("stopped");

  // The device's end flushes what is left.
  CALL(ompt_set_trace_ompt, device, 1, 0);
  CALL(ompt_start_trace, device, lend_buffer, read_buffer);
  constructs();
}

int main(int argc, char **argv) {
  if (argc == 1) {
    trace();
  } else {
    constructs();
    routines();
    void *library = dlopen(argv[1], RTLD_NOW);
    on_host |= ((int (*)(void))dlsym(library, "in_library"))();
    dlclose(library);
  }
  printf("on_host=%d, %d wrong\n", on_host, wrong);
}
#endif
