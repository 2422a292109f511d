package maporder

import (
	"maps"
	"reflect"
	"unsafe"
	"weak"
)

// fewestIndexed is the size below which a snapshot is as quick as an index.
const fewestIndexed = 16

// A record is what a rank knows of a map over which it has started a loop that may stop early.
type record struct {
	of weak.Pointer[byte]
	// typed is the index of Pick, and reflected that of Keys. Either may be nil.
	typed     anyIndex
	reflected *index[any]
	// listed is how many keys the last snapshot has given, and size how many it had.
	listed, size int
	used         bool // since the last sweep
	filtered     bool
}

// An anyIndex is an index whose type of key the caller does not know.
type anyIndex interface {
	touchAny(key any)
	invalidate()
}

func (x *index[K]) touchAny(key any) {
	if typed, ok := key.(K); ok || key == nil {
		x.touch(typed)
	}
}

func (x *index[K]) invalidate() { x.stale, x.touched = true, nil }

// filter counts, by address, the maps of all ranks that have an index. It spares the others a search.
var filter [1 << 12]uint32

// indexed is the sum of those counts.
var indexed int

func slot(address uintptr) *uint32 { return &filter[address/16%uintptr(len(filter))] }

func addressOf[K comparable, V any](m map[K]V) uintptr { return *(*uintptr)(unsafe.Pointer(&m)) }

// headers says that the program uses a url.Values or a header. Those are the only
// maps of a program from which code that is not rewritten deletes keys.
var headers bool

// HasHeaders sets that.
func HasHeaders() { headers = true }

func isUntracked(t reflect.Type) bool {
	return headers && t.ConvertibleTo(reflect.TypeFor[map[string][]string]())
}

// recordOf returns nil for a map that has none and is too small to need one.
func (s *state) recordOf(m *byte, length int) *record {
	address := uintptr(unsafe.Pointer(m))
	r := s.records[address]
	if r != nil && r.of.Value() != m {
		s.forget(address, r)
		r = nil
	}
	if r == nil && length >= fewestIndexed {
		if s.sweepIn -= length; s.sweepIn < 0 {
			s.sweep()
		}
		r = &record{of: weak.Make(m)}
		s.records[address] = r
	}
	if r != nil {
		r.used = true
	}
	return r
}

// sweep drops the records that have not been used since the last one. The snapshots in between pay for making them again.
func (s *state) sweep() {
	s.sweepIn = 1 << 12
	if s.records == nil {
		s.records = map[uintptr]*record{}
	}
	for address, r := range s.records {
		if !r.used || r.of.Value() == nil {
			s.forget(address, r)
			continue
		}
		r.used = false
		s.sweepIn += 2 * r.size
	}
	s.records = maps.Clone(s.records) // A Go map never shrinks.
}

func (s *state) forget(address uintptr, r *record) {
	delete(s.ofListed, r)
	if delete(s.records, address); r.filtered {
		*slot(address)--
		indexed--
	}
}

// start begins a loop. x is the map's index, if it has one. It returns the index to keep,
// which is a new one if the last snapshot was mostly wasted.
func start[K comparable](c *cursor[K], r *record, x *index[K], m source[K], snapshot func() []ranked[K]) *index[K] {
	if x == nil || !x.update(m) {
		if x != nil {
			x.invalidate()
			r.listed = r.size // If code that is not rewritten keeps changing the map, indexes are wasted.
		}
		c.pending, x = snapshot(), nil
		if r.size > 0 && r.listed <= r.size/8 {
			x = newIndex(c.pending)
		}
		r.listed, c.listed = 0, &r.listed
	}
	if r.size = m.length; x == nil {
		return nil
	}
	if !r.filtered {
		r.filtered = true
		*slot(uintptr(unsafe.Pointer(r.of.Value())))++
		indexed++
	}
	*c = cursor[K]{index: x, version: x.version}
	return x
}

// Indexed reports whether m may have an index, which must then be told of an insertion.
func Indexed[M ~map[K]V, K comparable, V any](m M) bool {
	return filter[*(*uintptr)(unsafe.Pointer(&m))/16%uintptr(len(filter))] != 0
}

// Touch tells the map's index that key is assigned to, just before or just after. It returns key.
func (d Destination[K, V]) Touch(key K) K {
	if Indexed(d.m) {
		touch(addressOf(d.m), key)
	}
	return key
}

func touch[K comparable](address uintptr, key K) {
	if r := ownState().records[address]; r != nil {
		if x, ok := r.typed.(*index[K]); ok {
			x.touch(key)
		}
		if r.reflected != nil {
			r.reflected.touch(key)
		}
	}
}

// Delete is the built-in delete.
func (d Destination[K, V]) Delete(key K) {
	if Indexed(d.m) {
		touchPresent(addressOf(d.m), key)
	}
	delete(d.m, key)
}

func touchPresent[K comparable](address uintptr, key K) {
	if r := ownState().records[address]; r != nil {
		if x, ok := r.typed.(*index[K]); ok {
			x.touchPresent(key)
		}
		if r.reflected != nil {
			r.reflected.touchPresent(key)
		}
	}
}

// Clearing returns m, which may be a map, for the built-in clear.
func Clearing[T any](m T) T {
	if reflect.TypeFor[T]().Kind() == reflect.Map {
		Invalidate(*(*uintptr)(unsafe.Pointer(&m)))
	}
	return m
}

// Invalidate says that any keys may be deleted from the map at an address.
func Invalidate(address uintptr) {
	if *slot(address) != 0 {
		ownState().records[address].each(anyIndex.invalidate)
	}
}

// each calls do for the indexes of r, which may be nil.
func (r *record) each(do func(anyIndex)) {
	if r != nil && r.typed != nil {
		do(r.typed)
	}
	if r != nil && r.reflected != nil {
		do(r.reflected)
	}
}
