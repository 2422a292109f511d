// Package adapters is the parent of skel's stand-ins for public Go MPI
// bindings. Each sub-package has a binding's exported API and makes the same
// MPI calls, with the same tags and sizes, through package mpi. When skel loads
// a program it gives the adapter the binding's import path.
//
// The slicer analyses an adapter like any other Go code, so an adapter passes
// buffers, peers and tags straight through: a loop over a payload would make
// its content look needed.
package adapters

//go:generate go run ./internal/generate
