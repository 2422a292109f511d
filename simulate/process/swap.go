package process

import (
	"bytes"
	"maps"
	"slices"
	"unsafe"
)

// Some variables must stay where they are: those of the standard library, of C, and those
// that assembly names. Their content is swapped with the running rank instead.
var swapped struct {
	places map[place]bool
	// All saves come before any swap, since places may overlap.
	saves  []func(from *Rank)
	swaps  []func(from, to *Rank)
	holder *Rank // whose content they have
}

type place struct {
	address unsafe.Pointer
	size    uintptr
}

func placeOf[T any](variable *T) place {
	return place{unsafe.Pointer(variable), unsafe.Sizeof(*variable)}
}

// swapIn gives those variables the running rank's content.
func swapIn() {
	to := Current()
	for _, save := range swapped.saves {
		save(swapped.holder)
	}
	// Of two places that overlap, the older knows what a rank that has written neither must see.
	for _, swap := range slices.Backward(swapped.swaps) {
		swap(swapped.holder, to)
	}
	swapped.holder = to
}

// claim reports whether a place is not swapped yet.
func claim(p place) bool {
	if swapped.places[p] {
		return false
	}
	if swapped.places == nil {
		swapped.places = map[place]bool{}
	}
	swapped.places[p], swapped.holder = true, Current()
	return true
}

// Own gives each rank its own content of a variable from now on, which starts as what it has now. It returns variable.
func Own[T any](variable *T) *T {
	if claim(placeOf(variable)) {
		own(variable, func(value T) { *variable = value })
	}
	return variable
}

func own[T any](variable *T, set func(T)) {
	initial, saved := *variable, map[*Rank]T{}
	swapped.saves = append(swapped.saves, func(from *Rank) { saved[from] = *variable })
	swapped.swaps = append(swapped.swaps, func(_, to *Rank) {
		if value, ok := saved[to]; ok {
			set(value)
		} else {
			set(initial)
		}
	})
}

// copies lists the variables for which a rank has called OwnCopy.
type copies struct{ made []place }

// OwnCopy is Own for a variable that refers to something. A rank's first call gives it a clone of that.
func OwnCopy[T any](variable *T, clone func(T) T) *T {
	if c := Local[copies](); !slices.Contains(c.made, placeOf(Own(variable))) {
		c.made, *variable = append(c.made, placeOf(variable)), clone(*variable)
	}
	return variable
}

// OwnMap is OwnCopy for a map.
func OwnMap[M ~map[K]V, K comparable, V any](variable *M) *M { return OwnCopy(variable, maps.Clone[M]) }

// Exchange calls set, which changes a setting of the process and returns the old one, for
// the running rank alone. latest is a variable in which to keep that setting.
func Exchange[T any](latest *T, set func(T) T, value T) T {
	old := set(value)
	if claim(placeOf(latest)) {
		*latest = old
		own(latest, func(value T) { *latest = value; set(value) })
	}
	*latest = value
	return old
}

// OwnBetween is Own for the memory of C between two variables, which lie round those of one package.
func OwnBetween[T any](first, last *T) {
	size := int(uintptr(unsafe.Pointer(last)) - uintptr(unsafe.Pointer(first)))
	if size <= 0 {
		Refuse("with this linker, a package with variables in C")
	}
	if claim(placeOf(first)) {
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
