//go:build amd64 || arm64

package goroutine

// Current returns the caller's ID: the address of its descriptor, which never moves.
func Current() ID
