// Package cost decides where a skeleton charges for computation, and how much.
//
// A region is a loop nest, or a bulk operation, between MPI calls. It is charged by one call
// placed in front of it, whether the region itself stays or goes. The charge is a trip count,
// written as an expression of the program's own variables, times the operations and bytes
// counted in one trip.
//
// Trip counts are found by evaluating SSA values symbolically, as polynomials, through
// variables that are set once and through the calls that a region makes. So the length of
// a[i*n:(i+1)*n] is n. An inner bound that depends on an outer variable is taken at that
// variable's mean, which is exact for a triangular nest. A function that calls itself on a
// fixed fraction of its problem, or on one a step smaller, is summed over its depths. A count that cannot be had this way,
// or only by keeping real work, becomes a default and the charge a guess.
//
// The planner prefers charges that read well. It keeps a removed function as a shell around its
// charge, and a removed branch around the work that it guards, when that comes for free. It
// goes inside a loop only to do better than a guess.
//
// A count is evaluated where the original did not evaluate it, so it must not panic there. One
// that follows a pointer or an index is written bare only when that is proved safe.
package cost
