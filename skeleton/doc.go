// Package skeleton extracts a program's skeleton: the source that makes its MPI calls and
// takes its time, without its computation.
//
// [Extract] runs the phases in order. Package depgraph analyses the program and package slicer
// decides what stays. Package cost places the charges for computation. Then the source is
// copied to a draft, pruned to the slice, and tidied; pruning alone decides what the skeleton
// does, and tidying only how it reads. The result is type-checked before anyone sees it, and
// package output writes it to a folder.
package skeleton
