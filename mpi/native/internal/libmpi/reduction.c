//go:build skelmpi

// Reductions that libraries in common use get wrong have operators of their own here.

#include <mpi.h>

#include "call.h"
#include "reduction.h"

#define COMBINE(T, EXPRESSION) \
  for (int i = 0, n = *count; i < n; i++) { \
    T a = ((T *)part)[i], b = ((T *)total)[i]; \
    ((T *)total)[i] = EXPRESSION; \
  }

#define ON_UNSIGNED(name, EXPRESSION) \
  static void name(void *part, void *total, int *count, MPI_Datatype *type) { \
    int size; \
    PMPI_Type_size(*type, &size); \
    switch (size) { \
    case 1: COMBINE(uint8_t, EXPRESSION) break; \
    case 2: COMBINE(uint16_t, EXPRESSION) break; \
    case 4: COMBINE(uint32_t, EXPRESSION) break; \
    case 8: COMBINE(uint64_t, EXPRESSION) break; \
    } \
  }

ON_UNSIGNED(add, a + b)
ON_UNSIGNED(least, a < b ? a : b)
ON_UNSIGNED(greatest, a > b ? a : b)

static MPI_Op narrow_sum, unsigned_min, unsigned_max;

void skel_choose_reductions(void) {
  // Open MPI 4.1's sums of 8 and 16 bits saturate, on processors that have AVX.
  PMPI_Op_create(add, 1, &narrow_sum);

  // MPICH 4.0 compares unsigned numbers as signed.
  uint32_t large = UINT32_MAX, smaller = 1;
  PMPI_Reduce_local(&large, &smaller, 1, MPI_UINT32_T, MPI_MIN);
  unsigned_min = MPI_MIN, unsigned_max = MPI_MAX;
  if (smaller != 1) {
    PMPI_Op_create(least, 1, &unsigned_min);
    PMPI_Op_create(greatest, 1, &unsigned_max);
  }
}

MPI_Op skel_reduction(int op, int element) {
  int is_unsigned = element >= SKEL_UINT8 && element <= SKEL_UINT64;
  int is_narrow = element == SKEL_INT8 || element == SKEL_UINT8 || element == SKEL_INT16 || element == SKEL_UINT16;
  const MPI_Op ops[] = {
      is_narrow ? narrow_sum : MPI_SUM, MPI_PROD, is_unsigned ? unsigned_min : MPI_MIN, is_unsigned ? unsigned_max : MPI_MAX,
      MPI_LAND, MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR,
  };
  return ops[op];
}
