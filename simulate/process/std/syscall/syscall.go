// Package syscall has the low-level names for what package os already stands in for.
package syscall

import "github.com/goskel/skel/simulate/process/std/os"

func Exit(code int) { os.Exit(code) }
func Getpid() int   { return os.Getpid() }
