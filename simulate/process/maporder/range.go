package maporder

import (
	"cmp"
	"iter"
	"slices"
)

// An Iterator is the state of a loop over a map.
type Iterator[K comparable, V any] struct {
	m       map[K]V
	pending []entry[K, V]
	visited int
}

type entry[K comparable, V any] struct {
	hash uint64
	key  K
	// lost is the value under a key, such as NaN, that no lookup finds.
	lost *V
}

// Range begins a loop over m. It also returns zeros for the loop's variables.
func Range[M ~map[K]V, K comparable, V any](m M) (it *Iterator[K, V], key K, value V) {
	return &Iterator[K, V]{m: m, pending: snapshot(m)}, key, value
}

// snapshot returns the entries of m, the one with the least hash first.
func snapshot[M ~map[K]V, K comparable, V any](m M) []entry[K, V] {
	if len(m) == 0 {
		return nil
	}
	hash := hasherFor(m)
	entries := make([]entry[K, V], 0, len(m))
	for key, value := range m {
		e := entry[K, V]{hash: hash(key), key: key}
		if again := key; again != key {
			e.lost = new(value)
		}
		entries = append(entries, e)
		if e.hash < entries[0].hash {
			entries[0], entries[len(entries)-1] = e, entries[0]
		}
	}
	return entries
}

// Next stores the next entry, if there is one.
func (it *Iterator[K, V]) Next(key *K, value *V) bool {
	for len(it.pending) > 0 && len(it.m) > 0 {
		// Many loops only want some one key, so sorting waits for the second.
		if it.visited++; it.visited == 2 {
			slices.SortFunc(it.pending, func(a, b entry[K, V]) int { return cmp.Compare(a.hash, b.hash) })
		}
		e := it.pending[0]
		it.pending = it.pending[1:]
		found, ok := it.m[e.key]
		if e.lost != nil {
			found, ok = *e.lost, true
		}
		if ok {
			*key, *value = e.key, found
			return true
		}
	}
	return false
}

// All returns the entries of m in order.
func All[M ~map[K]V, K comparable, V any](m M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for it, key, value := Range(m); it.Next(&key, &value) && yield(key, value); {
		}
	}
}
