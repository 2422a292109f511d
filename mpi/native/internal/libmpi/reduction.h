//go:build skelmpi

#include <mpi.h>

// skel_choose_reductions runs once, when the library has started.
void skel_choose_reductions(void);

// skel_reduction returns the operator for a payload.Op.
MPI_Op skel_reduction(int op, int element);
