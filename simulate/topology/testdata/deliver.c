// The twin of the tests' deliver function, for SimGrid. Usage: deliver FILE
// Each line of FILE is "FROM TO BYTES". Each rank prints its number, and when it had received all.
#include <mpi.h>
#include <stdio.h>

enum { MOST_MESSAGES = 1000, MOST_BYTES = 1000000 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, from, to, bytes, pending = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request requests[MOST_MESSAGES];
  char *buffer = SMPI_SHARED_MALLOC(MOST_BYTES);
  FILE *messages = fopen(argv[1], "r");
  for (int tag = 0; fscanf(messages, "%d %d %d", &from, &to, &bytes) == 3; tag++) {
    if (to == rank) MPI_Irecv(buffer, bytes, MPI_BYTE, from, tag, MPI_COMM_WORLD, &requests[pending++]);
    if (from == rank) MPI_Send(buffer, bytes, MPI_BYTE, to, tag, MPI_COMM_WORLD);
  }
  fclose(messages);
  MPI_Waitall(pending, requests, MPI_STATUSES_IGNORE);
  printf("%d %.12f\n", rank, MPI_Wtime());
  MPI_Finalize();
}
