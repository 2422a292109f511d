// Package mpi is a typed MPI for Go programs that run under skel.
//
// Buffers are slices of numbers or bools, and a slice's length is its count.
// Passing one slice as both send and recv works in place. Ranks, also those in
// a Status, are relative to the communicator. Any goroutine may call MPI.
//
// No call returns an error. Misuse, such as a rank out of range, a message longer
// than its receive buffer, or collectives that do not agree, stops the run with a
// report that names the rank and the line. Matched calls must use elements of the
// same kind and width, unless one side uses bytes.
//
// Start a program with "skel run", or build it for mpirun with "skel build --mpi", where
// less misuse is caught. In one started otherwise, Initialized reports false and
// every other call panics with a message that says so.
package mpi
