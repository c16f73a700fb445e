// probes fences|printf|stacks ROUNDS: work whose result only a card's caches, links and firmware
// could get wrong. Each prints "ok" last if it ran on the device and every value is right.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEAMS = 256, THREADS = 128, WORDS = 96 };

// Plain updates that span several cache lines, under each of the device runtime's ways to order
// teams. One stale line loses an update.
static long count_lost_updates(void) {
  static int under_critical[WORDS];
  static int under_lock[WORDS];
  memset(under_critical, 0, sizeof under_critical);
  memset(under_lock, 0, sizeof under_lock);
  omp_lock_t lock;
  long sum = 0;
  long stale = 0;
#pragma omp target data map(alloc : lock) map(tofrom : under_critical, under_lock)
  {
#pragma omp target map(alloc : lock)
    omp_init_lock(&lock);
#pragma omp target teams distribute num_teams(TEAMS) thread_limit(THREADS) map(alloc : lock)       \
    reduction(+ : sum, stale)
    for (int team = 0; team < TEAMS; ++team) {
      // A block that another team has freed passes from the main thread to its workers.
      int *block = malloc(WORDS * sizeof(int));
      for (int word = 0; word < WORDS; ++word)
        block[word] = team;
#pragma omp parallel for reduction(+ : stale)
      for (int word = 0; word < WORDS; ++word)
        stale += block[word] != team;
      free(block);

#pragma omp critical
      for (int word = 0; word < WORDS; ++word)
        ++under_critical[word];
      omp_set_lock(&lock);
      for (int word = 0; word < WORDS; ++word)
        ++under_lock[word];
      omp_unset_lock(&lock);
      sum += team;
    }
  }
  long lost = stale + labs(sum - TEAMS * (TEAMS - 1) / 2);
  for (int word = 0; word < WORDS; ++word)
    lost += abs(under_critical[word] - TEAMS) + abs(under_lock[word] - TEAMS);
  return lost;
}

// The caller checks that each line comes once and whole.
static long print_from_every_team(void) {
  long refused = 0;
#pragma omp target teams distribute parallel for num_teams(TEAMS) reduction(+ : refused)
  for (int line = 0; line < TEAMS * 8; ++line)
    refused += printf("line %d of %s, twice %d\n", line, "the probe", 2 * line) < 0;
  return refused;
}

// A frame that another thread's stack has run into no longer holds its mark.
__attribute__((noinline)) static long count_damaged_frames(int depth, int mark) {
  volatile int frame[250];
  frame[depth % 250] = mark;
  long below = depth == 0 ? 0 : count_damaged_frames(depth - 1, mark);
  return below + (frame[depth % 250] != mark);
}

// About 60 KiB in every thread of a full grid, from two threads of the host at once.
static long fill_stacks(void) {
  long damaged = 0;
#pragma omp parallel num_threads(2) reduction(+ : damaged)
#pragma omp target teams distribute parallel for reduction(+ : damaged)
  for (int item = 0; item < TEAMS * THREADS; ++item)
    damaged += count_damaged_frames(58, item);
  return damaged;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  long (*probe)(void) = !strcmp(argv[1], "fences")   ? count_lost_updates
                        : !strcmp(argv[1], "printf") ? print_from_every_team
                                                     : fill_stacks;
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  long wrong = 0;
  for (long round = strtol(argv[2], NULL, 10); round > 0; --round)
    wrong += probe();
  if (wrong || on_host)
    printf("%ld wrong, on the %s\n", wrong, on_host ? "host" : "device");
  else
    puts("ok");
  return wrong || on_host;
}
