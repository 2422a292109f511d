// Package cache fetches memory before it is needed.
//
// The state of a thousand ranks does not fit a core's cache, and code that follows
// pointers waits for one line after another. Lines that are read in a tight loop
// are fetched side by side, for about the price of one.
package cache

import "unsafe"

const lineSize = 64

// Warm reads each cache line of *p. It changes nothing.
func Warm[T any](p *T) { read(unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p))) }

// read is not inlined and has a result, or the compiler would drop its loads.
//
//go:noinline
func read(memory []byte) byte {
	sum := memory[len(memory)-1]
	for i := 0; i < len(memory); i += lineSize {
		sum += memory[i]
	}
	return sum
}
