// Package program loads a user's MPI program with adapters in place of its
// bindings, and lays it out again as a module that builds offline.
//
// # Loading
//
// The go command finds the packages, but inside a throwaway workspace, so that
// it has no reason to write to the user's tree. That workspace uses the user's
// modules where they lie, and replaces each requirement that is not on this
// machine with an empty module; an unused requirement then costs nothing.
//
// Bindings and the runtime are swapped in afterwards, in the import graph: an
// import of a binding leads to its adapter whether or not the go command found
// the real package. One mechanism thus serves a binding that is absent, present,
// vendored, replaced, or the very module that holds the program. Only then are
// errors collected and types checked, so the real binding is never compiled.
//
// # Layout
//
// [Program.Layout] turns rewritten source files into a [Tree]. The user's
// packages form its main module. Everything else, down to the runtime, is a
// replaced module under [SupportDir]. Every package keeps its import path and
// language version, and the program keeps its GODEBUG defaults.
package program
