package process

import (
	"bytes"
	"unsafe"
)

// Some variables must stay where they are: those of the standard library, of C, and those
// that assembly names. Their content is swapped with the running rank instead.
var swapped struct {
	places map[unsafe.Pointer]bool
	swaps  []func(from, to *Rank)
	holder *Rank // whose content they have
}

// swapIn gives those variables the running rank's content.
func swapIn() {
	to := Current()
	for _, swap := range swapped.swaps {
		swap(swapped.holder, to)
	}
	swapped.holder = to
}

// claim reports whether a place is not swapped yet.
func claim(place unsafe.Pointer) bool {
	if swapped.places[place] {
		return false
	}
	if swapped.places == nil {
		swapped.places = map[unsafe.Pointer]bool{}
	}
	swapped.places[place], swapped.holder = true, Current()
	return true
}

// Own gives each rank its own content of a variable from now on, which starts as what it has now. It returns variable.
func Own[T any](variable *T) *T {
	if claim(unsafe.Pointer(variable)) {
		initial, saved := *variable, map[*Rank]T{}
		swapped.swaps = append(swapped.swaps, func(from, to *Rank) {
			saved[from] = *variable
			if value, ok := saved[to]; ok {
				*variable = value
			} else {
				*variable = initial
			}
		})
	}
	return variable
}

// OwnBetween is Own for the memory of C between two variables, which lie round those of one package.
func OwnBetween[T any](first, last *T) {
	size := int(uintptr(unsafe.Pointer(last)) - uintptr(unsafe.Pointer(first)))
	if size <= 0 {
		Refuse("with this linker, a package with variables in C")
	}
	if claim(unsafe.Pointer(first)) {
		for _, rest := range ownPages(unsafe.Slice((*byte)(unsafe.Pointer(first)), size)) {
			ownBytes(rest)
		}
	}
}

// ownBytes keeps a copy only for the ranks that have changed the memory.
func ownBytes(memory []byte) {
	initial, saved := bytes.Clone(memory), map[*Rank][]byte{}
	swapped.swaps = append(swapped.swaps, func(from, to *Rank) {
		changed := saved[from] != nil || !bytes.Equal(memory, initial)
		if changed {
			saved[from] = append(saved[from][:0], memory...)
		}
		if content := saved[to]; content != nil {
			copy(memory, content)
		} else if changed {
			copy(memory, initial)
		}
	})
}
