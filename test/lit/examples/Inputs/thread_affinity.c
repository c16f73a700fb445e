// After a launch of many teams, counts the threads that may run outside this process's processors.
#include <dirent.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  cpu_set_t given, allowed;
  sched_getaffinity(0, sizeof given, &given);

  int on_host = 0, elsewhere = 0;
#pragma omp target teams distribute parallel for reduction(+ : on_host)
  for (int i = 0; i < 100000; ++i)
    on_host += omp_is_initial_device();

  DIR *threads = opendir("/proc/self/task");
  for (struct dirent *thread = readdir(threads); thread; thread = readdir(threads))
    if (sched_getaffinity(atoi(thread->d_name), sizeof allowed, &allowed) == 0)
      elsewhere += !CPU_EQUAL(&allowed, &given);
  closedir(threads);
  printf("on_host=%d given=%d threads_elsewhere=%d\n", on_host, CPU_COUNT(&given), elsewhere);
}
