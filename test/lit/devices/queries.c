// What a program can ask of a device besides running regions, and what a forked child can.

// REQUIRES: headroom-plugin
// RUN: %libomptarget-compile-generic
// RUN: %t 2>&1 | FileCheck %s -DWAVE=%wave-size --check-prefixes CHECK,COPIES
// RUN: %if xnack %{ env HSA_XNACK=1 OMPX_APU_MAPS=1 %t 2>&1 \
// RUN:   | FileCheck %s -DWAVE=%wave-size --check-prefixes CHECK,IN-PLACE %}

// CHECK: Wavefront Size [[WAVE]]
// CHECK: interop has a stream
// CHECK-NEXT: headroom: device 0 ({{.*}}): launching
// COPIES: in place=0
// IN-PLACE: in place=1
// CHECK-NEXT: headroom: cannot use device 0 {{.*}} forked
// CHECK: child failed

#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int __tgt_print_device_info(int64_t device);
void __tgt_set_info_flag(uint32_t bits);

static int is_mapped_in_place(void) {
  int value = 0;
  uintptr_t seen = 0;
#pragma omp target map(value, seen)
  seen = omp_is_initial_device() ? 0 : (uintptr_t)&value;
  return seen ? seen == (uintptr_t)&value : -1;
}

int main(void) {
  setlinebuf(stdout);
  __tgt_print_device_info(0);

  omp_interop_t interop = omp_interop_none;
  int error = 0;
#pragma omp interop init(targetsync : interop)
  if (omp_get_interop_ptr(interop, omp_ipr_targetsync, &error))
    puts("interop has a stream");
#pragma omp interop destroy(interop)

  __tgt_set_info_flag(16);
  printf("in place=%d\n", is_mapped_in_place());
  __tgt_set_info_flag(0);

  if (fork() == 0)
    _exit(is_mapped_in_place() < 0);
  int status = 0;
  wait(&status);
  puts(WIFEXITED(status) && WEXITSTATUS(status) ? "child failed" : "child ran");
}
