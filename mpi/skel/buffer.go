package skel

import (
	"fmt"
	"io"
	"io/fs"

	"github.com/goskel/skel/simulate/payload"
)

// Buffer is like make([]T, length, capacity), for a slice whose content does not
// matter. It costs no memory, and MPI moves nothing to or from it. It may be
// written, but all such slices share their memory.
func Buffer[T any](length int, capacity ...int) []T {
	if len(capacity) == 0 {
		return payload.Scratch[T](length, length)
	}
	return payload.Scratch[T](length, capacity[0])
}

// Grow is like appending extra elements to s, for a slice whose content does not
// matter. The result is a Buffer, unless extra is 0.
func Grow[S ~[]E, E any](s S, extra int) S {
	if uint(extra) <= uint(cap(s)-len(s)) && (extra == 0 || payload.IsScratch(s)) {
		return s[:len(s)+extra]
	}
	room := payload.Room[E]()
	if room == 0 || extra < 0 {
		return append(s, make([]E, extra)...)
	}
	return payload.Scratch[E](len(s)+extra, max(len(s)+extra, room))
}

// Clone is like slices.Clone, for a copy whose content does not matter.
func Clone[S ~[]E, E any](s S) S { return Grow(s[:0:0], len(s)) }

// Copy is like the built-in copy, to a slice whose content does not matter. It moves nothing.
func Copy[E any](to, from []E) int { return min(len(to), len(from)) }

// FileBuffer takes the results of os.Stat, and is like os.ReadFile for a file of which only the size matters.
func FileBuffer(file fs.FileInfo, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return Buffer[byte](int(file.Size())), nil
}

// Removed stands in a print call for a value that is no longer computed. It prints
// as "?" under any verb that formats a value.
var Removed fmt.Formatter = removed{}

// Hidden returns Removed. It wraps an argument of a print that is still evaluated, for the
// calls in it, but whose value is no longer the original's.
func Hidden[T any](T) fmt.Formatter { return Removed }

type removed struct{}

func (removed) Format(f fmt.State, _ rune) { io.WriteString(f, "?") }
