// The gravitational pull of every body on every other.
#include "workload.h"

enum { N = 8192, ROUNDS = 2 };

typedef struct {
  double x, y, z, mass;
} Body;

static Body pullOn(const Body *bodies, int i) {
  Body pull = {0, 0, 0, 0};
  for (int j = 0; j < N; ++j) {
    double dx = bodies[j].x - bodies[i].x;
    double dy = bodies[j].y - bodies[i].y;
    double dz = bodies[j].z - bodies[i].z;
    double squared = dx * dx + dy * dy + dz * dz + 1e-3;
    double strength = bodies[j].mass / (squared * sqrt(squared));
    pull.x += strength * dx;
    pull.y += strength * dy;
    pull.z += strength * dz;
  }
  return pull;
}

int main(void) {
  Body *bodies = calloc(N, sizeof(Body)), *pulls = calloc(N, sizeof(Body));
  for (int i = 0; i < N; ++i)
    bodies[i] = (Body){sin(i), cos(3.0 * i), sin(7.0 * i), 1 + i % 5};
  warmUp();
  double seconds;
#pragma omp target data map(to : bodies[0 : N]) map(from : pulls[0 : N])
  {
    double start = omp_get_wtime();
    for (int round = 0; round < ROUNDS; ++round) {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < N; ++i)
        pulls[i] = pullOn(bodies, i);
    }
    seconds = omp_get_wtime() - start;
  }
  int correct = 1;
  for (int i = 0; i < N; i += 61) {
    Body want = pullOn(bodies, i);
    correct &=
        isClose(pulls[i].x, want.x) && isClose(pulls[i].y, want.y) && isClose(pulls[i].z, want.z);
  }
  return finish(correct, seconds);
}
