// Package cache asks the processor for memory before it is needed.
//
// The state of a thousand ranks does not fit a core's cache, and code that follows
// pointers waits for one line after another. Lines that are asked for early arrive
// side by side, while other work goes on. A request is only a hint: any address
// will do, and on processors other than amd64 and arm64 nothing happens.
package cache

import "unsafe"

// Fetch asks for all of *p, without waiting. p may be nil.
func Fetch[T any](p *T) { fetch(address(p), unsafe.Sizeof(*p)) }

// FetchBetween asks for the fields of one struct from first to last.
func FetchBetween[First, Last any](first *First, last *Last) {
	fetch(address(first), address(last)+unsafe.Sizeof(*last)-address(first))
}

func address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }
