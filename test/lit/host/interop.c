// An interop object gives the device's agent, and a queue that "use" and "destroy" wait for.

// REQUIRES: headroom-plugin
// RUN: %libomptarget-compile-generic -D_GNU_SOURCE -isystem %rocm/include -ldl
// RUN: %libomptarget-run-generic | FileCheck %s
// CHECK: checks, 0 wrong, on the device

#include "Inputs/expect.h"
#include <dlfcn.h>
#include <hsa/hsa.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static void *runtime;
#define HSA(name) ((__typeof__(name) *)dlsym(runtime, #name))

static int find_runtime(struct dl_phdr_info *object, size_t size, void *path) {
  *(const char **)path = object->dlpi_name;
  return strstr(object->dlpi_name, "libhsa-runtime64") != NULL;
}

static void properties(omp_interop_t object) {
  int result = -1;
  EXPECT(omp_get_interop_int(object, omp_ipr_device_num, &result) + result, 0);
  EXPECT(strcmp(omp_get_interop_str(object, omp_ipr_fr_name, NULL), "hsa"), 0);
  EXPECT(strcmp(omp_get_interop_name(object, omp_ipr_vendor_name), "vendor_name"), 0);
  EXPECT(strcmp(omp_get_interop_type_desc(object, omp_ipr_targetsync), "hsa_queue_t *"), 0);
  omp_get_interop_ptr(object, omp_ipr_vendor, &result);
  EXPECT(result, omp_irc_type_int);
  omp_get_interop_int(object, omp_ipr_fr_name, &result);
  EXPECT(result, omp_irc_type_str);
  omp_get_interop_ptr(object, omp_ipr_platform, &result);
  EXPECT(result, omp_irc_no_value);
  omp_get_interop_int(object, omp_get_num_interop_properties(object), &result);
  EXPECT(result, omp_irc_out_of_range);
  omp_get_interop_int(omp_interop_none, omp_ipr_vendor, &result);
  EXPECT(result, omp_irc_empty);
  EXPECT(strstr(omp_get_interop_rc_desc(object, result), "omp_interop_none") != NULL, 1);

  hsa_agent_t agent = {(uint64_t)omp_get_interop_ptr(object, omp_ipr_device, NULL)};
  hsa_device_type_t type = HSA_DEVICE_TYPE_CPU;
  HSA(hsa_agent_get_info)(agent, HSA_AGENT_INFO_DEVICE, &type);
  EXPECT(type, HSA_DEVICE_TYPE_GPU);
}

static hsa_signal_t gate, done;

static void *open_gate_late(void *unused) {
  usleep(20000);
  HSA(hsa_signal_store_screlease)(gate, 0);
  return NULL;
}

static pthread_t send_late_barrier(hsa_queue_t *queue) {
  HSA(hsa_signal_create)(1, 0, NULL, &gate);
  HSA(hsa_signal_create)(1, 0, NULL, &done);
  uint64_t index = HSA(hsa_queue_add_write_index_relaxed)(queue, 1);
  hsa_barrier_and_packet_t *packet =
      (hsa_barrier_and_packet_t *)queue->base_address + index % queue->size;
  memset((char *)packet + 2, 0, sizeof *packet - 2);
  packet->dep_signal[0] = gate;
  packet->completion_signal = done;
  __atomic_store_n(&packet->header, HSA_PACKET_TYPE_BARRIER_AND, __ATOMIC_RELEASE);
  HSA(hsa_signal_store_screlease)(queue->doorbell_signal, (hsa_signal_value_t)index);
  pthread_t opener;
  pthread_create(&opener, NULL, open_gate_late, NULL);
  return opener;
}

int main(void) {
  const char *path = NULL;
  dl_iterate_phdr(find_runtime, (void *)&path);
  runtime = dlopen(path, RTLD_NOW | RTLD_NOLOAD);

  int value = 0;
  omp_interop_t object = omp_interop_none;
#pragma omp target nowait map(from : value) depend(out : value)
  value = 7;
#pragma omp interop init(targetsync : object) depend(in : value)
  EXPECT(value, 7);
  properties(object);

  hsa_queue_t *queue = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL);
  pthread_t opener = send_late_barrier(queue);
#pragma omp interop use(object)
  EXPECT(HSA(hsa_signal_load_scacquire)(done), 0);
  pthread_join(opener, NULL);
  opener = send_late_barrier(queue);
#pragma omp interop destroy(object)
  EXPECT(HSA(hsa_signal_load_scacquire)(done), 0);
  pthread_join(opener, NULL);
  EXPECT(object, omp_interop_none);

#pragma omp interop init(target : object) device(omp_get_initial_device())
  EXPECT(object, omp_interop_none);
#pragma omp interop destroy(object)
  return verdict();
}
