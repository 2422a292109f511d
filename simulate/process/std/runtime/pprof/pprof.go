// Package pprof takes no CPU profile: a process has only one, so every rank but the first would fail.
package pprof

import "io"

func StartCPUProfile(io.Writer) error { return nil }
func StopCPUProfile()                 {}
