// Package hook is the run-time half of internal/launch/internal/stdpatch, which makes the standard
// library ask a [Table] of functions before each system call that names a file or reads the
// environment.
//
// All of Go's ways to a file end in those few calls: packages os and ioutil, os.Root, the standard
// packages that open files by name, dependencies, function values and interfaces. [Files] sends
// them to an overlay. What makes system calls by itself, as C code does, is left to package guard.
package hook
