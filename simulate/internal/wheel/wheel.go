// Package wheel is a hierarchical timing wheel: a queue of values by time, for
// a clock that never goes back.
//
// A time is read as digits of eight bits. A value waits in the slot named by the
// highest digit in which its time differs from the last one taken. Taking the
// earliest slot spreads its later values over the slots of lower digits, so a
// value moves at most once a digit, and in practice once or twice, whatever the
// number of values and the scale of their times.
package wheel

import (
	"math/bits"

	"github.com/goskel/skel/simulate/vtime"
)

const (
	digitBits = 8
	slotCount = 64 / digitBits << digitBits
)

// A Queue holds values until their times. The zero value is empty, at time 0.
type Queue[T any] struct {
	now   vtime.Time
	next  vtime.Time // the earliest time, unless the queue is empty
	count int
	nodes []node[T]
	free  position

	words    uint64 // which words of occupied are not zero
	occupied [slotCount / 64]uint64
	slots    [slotCount]slot
}

// A position is an index in nodes, plus 1. Zero ends a list.
type position int32

type node[T any] struct {
	at    vtime.Time
	next  position
	value T
}

type slot struct {
	earliest    vtime.Time
	first, last position
}

// Len returns the number of values.
func (q *Queue[T]) Len() int { return q.count }

// Now returns the time of the last Pop.
func (q *Queue[T]) Now() vtime.Time { return q.now }

// Next returns the earliest time in the queue, or vtime.Never if it is empty.
func (q *Queue[T]) Next() vtime.Time {
	if q.count == 0 {
		return vtime.Never
	}
	return q.next
}

// Push adds a value, whose time must not be before Now.
func (q *Queue[T]) Push(at vtime.Time, value T) {
	if at < q.now {
		panic("wheel: a value is due in the past")
	}
	p := q.free
	if p == 0 {
		q.nodes = append(q.nodes, node[T]{})
		p = position(len(q.nodes))
	}
	n := &q.nodes[p-1]
	q.free = n.next
	n.at, n.value = at, value
	q.next = min(q.Next(), at)
	q.count++
	q.place(p, n)
}

func (q *Queue[T]) place(p position, n *node[T]) {
	digit := uint(bits.Len64(uint64(n.at^q.now)|1)-1) / digitBits
	index := (digit<<digitBits | uint(uint8(n.at>>(digit*digitBits)))) % slotCount
	s := &q.slots[index]
	if s.first == 0 {
		s.first, s.earliest = p, n.at
		q.occupied[index/64] |= 1 << (index % 64)
		q.words |= 1 << (index / 64)
	} else {
		q.nodes[s.last-1].next, s.earliest = p, min(s.earliest, n.at)
	}
	s.last, n.next = p, 0
}

// Pop removes all the values that are due at Next, and appends them to into in
// the order in which they were pushed. The queue must not be empty.
func (q *Queue[T]) Pop(into []T) []T {
	q.now = q.next
	for p := q.detach(q.firstSlot()); p != 0; {
		n := &q.nodes[p-1]
		next := n.next
		if n.at == q.now {
			into = append(into, n.value)
			q.release(p, n)
		} else {
			q.place(p, n)
		}
		p = next
	}
	q.findNext()
	return into
}

// DeleteFunc removes the values for which unwanted returns true.
func (q *Queue[T]) DeleteFunc(unwanted func(T) bool) {
	for words := q.words; words != 0; words &= words - 1 {
		word := bits.TrailingZeros64(words)
		for slots := q.occupied[word]; slots != 0; slots &= slots - 1 {
			for p := q.detach(uint(word*64 + bits.TrailingZeros64(slots))); p != 0; {
				n := &q.nodes[p-1]
				next := n.next
				if unwanted(n.value) {
					q.release(p, n)
				} else {
					q.place(p, n)
				}
				p = next
			}
		}
	}
	q.findNext()
}

// All yields the values in no particular order.
func (q *Queue[T]) All(yield func(T) bool) {
	for i := range q.slots {
		for p := q.slots[i].first; p != 0; p = q.nodes[p-1].next {
			if !yield(q.nodes[p-1].value) {
				return
			}
		}
	}
}

func (q *Queue[T]) firstSlot() uint {
	word := bits.TrailingZeros64(q.words)
	return uint(word*64 + bits.TrailingZeros64(q.occupied[word]))
}

func (q *Queue[T]) findNext() {
	if q.count > 0 {
		q.next = q.slots[q.firstSlot()].earliest
	}
}

// detach empties a slot, and returns its list.
func (q *Queue[T]) detach(index uint) position {
	if q.occupied[index/64] &^= 1 << (index % 64); q.occupied[index/64] == 0 {
		q.words &^= 1 << (index / 64)
	}
	first := q.slots[index].first
	q.slots[index].first = 0
	return first
}

func (q *Queue[T]) release(p position, n *node[T]) {
	*n = node[T]{next: q.free}
	q.free = p
	q.count--
}
