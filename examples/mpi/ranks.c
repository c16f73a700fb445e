// Sums the squares below a million, with one device for each MPI rank of a node.
//
//   OMPI_CC=clang-19 mpicc -O2 -fopenmp --offload-arch=gfx90a ranks.c $(headroom flags) -o ranks
//   HEADROOM_GPU=gfx90a,gfx90a mpirun -n 2 ./ranks
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

static int rank_on_node(void) {
  MPI_Comm node;
  int rank = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank);
  MPI_Comm_free(&node);
  return rank;
}

int main(int argc, char **argv) {
  int rank = 0, ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (omp_get_num_devices() == 0) {
    fprintf(stderr, "rank %d has no device\n", rank);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  omp_set_default_device(rank_on_node() % omp_get_num_devices());

  const long limit = 1000000;
  long part = 0;
  int device = -1;
#pragma omp target teams distribute parallel for reduction(+ : part) map(tofrom : device)
  for (long i = rank; i < limit; i += ranks) {
    part += i * i;
    if (i == rank && !omp_is_initial_device())
      device = omp_get_device_num();
  }
  printf("rank %d ran on device %d\n", rank, device);

  long total = 0;
  MPI_Allreduce(&part, &total, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  int correct = device >= 0 && total == (limit - 1) * limit * (2 * limit - 1) / 6;
  if (rank == 0)
    printf("sum %ld, %s\n", total, correct ? "correct" : "WRONG");
  MPI_Finalize();
  return !correct;
}
