// REQUIRES: software-gpu, gfx90a
// A sanitizer handles crashes itself.
// UNSUPPORTED: sanitizer
// RUN: %libomptarget-compile-generic
// RUN: (%t touch || echo "status $?") 2>&1 | FileCheck %s --check-prefixes=CHECK,TOUCH
// RUN: (%t null || echo "status $?") 2>&1 | FileCheck %s --check-prefixes=CHECK,OWN
// RUN: timeout 60 %t fork 2>&1 | FileCheck %s --check-prefixes=CHECK,FORK
// CHECK: on_device=1
// TOUCH: headroom: host code crashed while using 0x{{.*}}, an address on the GPU
// TOUCH: status 139
// OWN-NOT: headroom:
// OWN: status 139
// Our plugin says so itself. Under LLVM's it is the runtime that does.
// FORK: headroom: {{.*}}forked
// FORK: child 1, on_device=1
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int on_device(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return !on_host;
}

int main(int argc, char **argv) {
  printf("on_device=%d\n", on_device());
  fflush(stdout);
  const char *mode = argv[argc - 1];
  if (strcmp(mode, "fork") != 0) {
    volatile int *memory = omp_target_alloc(strcmp(mode, "touch") == 0 ? sizeof(int) : 0, 0);
    return *memory;
  }
  if (fork() == 0)
    _exit(on_device() ? 0 : 2);
  int status = 0;
  wait(&status);
  printf("child %d, on_device=%d\n", WEXITSTATUS(status), on_device());
}
