// Sums a lopsided binary tree by recursion, one subtree a thread. The deepest walk needs about
// 48 KiB of stack, three times what LLVM's plugin would give it. Here nothing needs to be set.
#include <omp.h>
#include <stdio.h>

enum { TREES = 64, DEPTH = 1000, NODES = 2 * DEPTH };

typedef struct {
  int left, right; // Indices, or -1.
  long value;
} Node;

#pragma omp declare target
static long sum_below(const Node *tree, int at) {
  if (at < 0)
    return 0;
  return sum_below(tree, tree[at].left) + tree[at].value + sum_below(tree, tree[at].right);
}
#pragma omp end declare target

static Node forest[TREES][NODES];

int main(void) {
  // Each tree is a spine that runs to the left, with a leaf on the right of every node.
  long expected = 0;
  for (int t = 0; t < TREES; ++t)
    for (int level = 0; level < DEPTH; ++level) {
      int spine = 2 * level, leaf = spine + 1;
      forest[t][spine] = (Node){level + 1 < DEPTH ? spine + 2 : -1, leaf, t + level};
      forest[t][leaf] = (Node){-1, -1, 1};
      expected += t + level + 1;
    }

  long total = 0;
  int on_host = 0;
#pragma omp target teams distribute parallel for map(to : forest) reduction(+ : total, on_host)
  for (int t = 0; t < TREES; ++t) {
    total += sum_below(forest[t], 0);
    on_host += omp_is_initial_device();
  }

  int correct = total == expected && !on_host;
  printf("%d trees, %d levels deep, on the %s: sum %ld, %s\n", TREES, DEPTH,
         on_host ? "host" : "device", total, correct ? "correct" : "WRONG");
  return !correct;
}
