// Package stdpatch makes the standard library call the hooks of simulate/process/hook.
//
// It puts a statement at the start of each function through which the library names a file to
// the system or reads the environment. The go command takes the changed files from its -overlay
// flag, so the installed Go is left alone, and every type keeps its identity. No line moves.
//
// The patch needs little but the names and parameter orders of exported functions. A test sweeps
// the installed library for a way to a file that it misses.
package stdpatch
