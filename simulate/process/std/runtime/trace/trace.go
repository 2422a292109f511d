// Package trace does nothing: a process has one execution trace, and it would be the simulator's.
package trace

import "io"

func Start(io.Writer) error { return nil }
func Stop()                 {}
