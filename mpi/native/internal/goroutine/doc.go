// Package goroutine tells goroutines apart, so that each can have a site and a clock of its own.
package goroutine

// An ID differs between goroutines that exist at the same time. A later one may get it again.
type ID uintptr
