package match

import "slices"

// Any is the wildcard for a Key's Source or Tag.
const Any = -1

// shortQueue is the most entries that are scanned rather than indexed.
const shortQueue = 16

// A Key is a message's envelope, or the pattern of a receive.
type Key struct {
	Context, Source, Tag int32
}

// Accepts reports whether a receive with that pattern matches a message.
func (pattern Key) Accepts(envelope Key) bool {
	return pattern.Context == envelope.Context &&
		(pattern.Source == envelope.Source || pattern.Source == Any) &&
		(pattern.Tag == envelope.Tag || pattern.Tag == Any)
}

// wildcards is a set of a Key's fields.
type wildcards uint8

const (
	anySource wildcards = 1 << iota
	anyTag
	wildcardSets
)

func (k Key) wildcards() (w wildcards) {
	if k.Source == Any {
		w |= anySource
	}
	if k.Tag == Any {
		w |= anyTag
	}
	return w
}

func (k Key) with(w wildcards) Key {
	if w&anySource != 0 {
		k.Source = Any
	}
	if w&anyTag != 0 {
		k.Tag = Any
	}
	return k
}

// Messages is a queue of items under envelopes. The zero value is empty.
type Messages[T any] struct {
	queue[T]
	room [Room]entry[T]
}

// Room is how many messages a queue holds without allocating.
const Room = 8

// Add appends an item, which must not be nil.
func (q *Messages[T]) Add(envelope Key, item *T) { q.add(envelope, item, q.room[:0]) }

// Peek returns the oldest item that pattern accepts, or nil.
func (q *Messages[T]) Peek(pattern Key) *T {
	if at := q.find(pattern); at >= 0 {
		return q.entries[at].item
	}
	return nil
}

// Take is like Peek, and removes the item.
func (q *Messages[T]) Take(pattern Key) *T { return q.remove(q.find(pattern)) }

func (q *Messages[T]) find(pattern Key) int {
	if q.isLong() {
		if at := q.head(); pattern.Accepts(q.entries[at].key) {
			return at
		}
		return q.oldest(pattern.wildcards(), pattern)
	}
	for at := range q.entries {
		if pattern.Accepts(q.entries[at].key) {
			return at
		}
	}
	return -1
}

// Receives is a queue of items under patterns. The zero value is empty.
type Receives[T any] struct {
	queue[T]
	room  [1]entry[T]
	kinds [wildcardSets]bool // which wildcards any pattern has had
}

// Add appends an item, which must not be nil.
func (q *Receives[T]) Add(pattern Key, item *T) {
	q.kinds[pattern.wildcards()] = true
	q.add(pattern, item, q.room[:0])
}

// Take removes and returns the oldest item that accepts envelope, or returns nil.
func (q *Receives[T]) Take(envelope Key) *T {
	if !q.isLong() {
		for at := range q.entries {
			if q.entries[at].key.Accepts(envelope) {
				return q.remove(at)
			}
		}
		return nil
	}
	if at := q.head(); q.entries[at].key.Accepts(envelope) {
		return q.remove(at)
	}
	first := -1
	for w := range wildcardSets {
		if !q.kinds[w] {
			continue
		}
		if at := q.oldest(0, envelope.with(w)); at >= 0 && (first < 0 || at < first) {
			first = at
		}
	}
	return q.remove(first)
}

type queue[T any] struct {
	entries []entry[T]
	long    *longQueue // nil while the queue has neither holes nor indexes
}

type entry[T any] struct {
	key  Key
	item *T // nil in a hole
}

type longQueue struct {
	holes   int
	head    int // all before it are holes
	indexes [wildcardSets]index
}

// An index chains the positions whose keys agree but for one set of wildcards.
type index struct {
	chains map[Key]chain
	next   []int32 // for each position indexed so far, the next in its chain, or 0
}

type chain struct{ first, last int32 }

func (q *queue[T]) add(key Key, item *T, room []entry[T]) {
	if q.entries == nil {
		q.entries = room
	}
	q.entries = append(q.entries, entry[T]{key, item})
}

// Empty reports whether there is no item.
func (q *queue[T]) Empty() bool { return len(q.entries) == 0 }

// Drain empties the queue and returns its items, oldest first.
func (q *queue[T]) Drain() []*T {
	var items []*T
	for _, e := range q.entries {
		if e.item != nil {
			items = append(items, e.item)
		}
	}
	*q = queue[T]{}
	return items
}

func (q *queue[T]) isLong() bool { return q.long != nil || len(q.entries) > shortQueue }

// head returns the position of a long queue's oldest item. Most programs match in
// order, and then no index is ever built.
func (q *queue[T]) head() int {
	if q.long == nil {
		q.long = new(longQueue)
	}
	for q.entries[q.long.head].item == nil {
		q.long.head++
	}
	return q.long.head
}

// oldest returns the first position whose key, with w, equals key; or -1.
func (q *queue[T]) oldest(w wildcards, key Key) int {
	x := &q.long.indexes[w]
	for at := len(x.next); at < len(q.entries); at++ {
		x.next = append(x.next, 0)
		if e := q.entries[at]; e.item != nil {
			x.link(e.key.with(w), int32(at))
		}
	}
	c, ok := x.chains[key]
	if !ok {
		return -1
	}
	if q.entries[c.first].item == nil {
		for q.entries[c.first].item == nil {
			if c.first == c.last {
				delete(x.chains, key)
				return -1
			}
			c.first = x.next[c.first]
		}
		x.chains[key] = c
	}
	return int(c.first)
}

func (x *index) link(key Key, at int32) {
	if x.chains == nil {
		x.chains = map[Key]chain{}
	}
	c, ok := x.chains[key]
	if ok {
		x.next[c.last] = at
	} else {
		c.first = at
	}
	c.last = at
	x.chains[key] = c
}

func (q *queue[T]) remove(at int) *T {
	if at < 0 {
		return nil
	}
	item := q.entries[at].item
	if q.long == nil {
		last := len(q.entries) - 1
		for ; at < last; at++ { // Quicker than copy for so few.
			q.entries[at] = q.entries[at+1]
		}
		q.entries[last].item = nil
		q.entries = q.entries[:last]
		return item
	}
	q.entries[at].item = nil
	if q.long.holes++; 4*q.long.holes > 3*len(q.entries) {
		q.entries = slices.DeleteFunc(q.entries, func(e entry[T]) bool { return e.item == nil })
		q.long = nil
	}
	return item
}
