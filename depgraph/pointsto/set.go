package pointsto

import "slices"

// A set is a sparse set of cells: a sorted list, which takes four bytes a member however far
// apart they lie.
type set []Cell

func (s set) has(c Cell) bool {
	_, found := slices.BinarySearch(s, c)
	return found
}

// minus returns the members that other lacks.
func (s set) minus(other set) set {
	return slices.DeleteFunc(slices.Clone(s), other.has)
}

// plus adds the members of a disjoint set, in place.
func (s set) plus(other set) set {
	old := len(s)
	s = append(s, other...)
	for _, c := range slices.Backward(other) {
		at, _ := slices.BinarySearch(s[:old], c)
		copy(s[at+len(other):], s[at:old])
		other, old = other[:len(other)-1], at
		s[at+len(other)] = c
	}
	return s
}

func setOf(cells []Cell) set {
	slices.Sort(cells)
	return slices.Compact(cells)
}
