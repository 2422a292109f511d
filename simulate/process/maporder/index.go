package maporder

import (
	"container/heap"
	"slices"
)

// An index keeps the keys of one map in a heap, by rank. It is only a cache: a loop
// gives the same keys with it as with a snapshot. It changes only when a loop starts.
type index[K comparable] struct {
	nodes map[K]*node[K]
	heap  nodeHeap[K]
	// touched holds the keys that may have been inserted or deleted since the last loop started.
	touched []K
	// stale says that touched is not complete.
	stale   bool
	version *version[K]
}

type node[K comparable] struct {
	ranked[K]
	at int // in the heap
}

type ranked[K comparable] struct {
	hash uint64
	key  K
}

// A version is a state of an index, and once that has passed, the way back to it from the
// next. Only the loops that started in it hold on to it.
type version[K comparable] struct {
	next           *version[K]
	added, removed []ranked[K]
}

// A source is a map as an index sees it.
type source[K comparable] struct {
	length int
	has    func(K) bool
	rank   func(K) uint64
}

// newIndex returns nil if a key, such as NaN, cannot be looked up.
func newIndex[K comparable](keys []ranked[K]) *index[K] {
	x := &index[K]{nodes: make(map[K]*node[K], len(keys)), heap: make(nodeHeap[K], len(keys)), version: new(version[K])}
	nodes := make([]node[K], len(keys))
	for i, key := range keys {
		if again := key.key; again != key.key {
			return nil
		}
		nodes[i] = node[K]{key, i}
		x.nodes[key.key], x.heap[i] = &nodes[i], &nodes[i]
	}
	heap.Init(&x.heap)
	return x
}

// touch notes that key may be inserted or deleted. Past as many keys as there are, a new index costs no more.
func (x *index[K]) touch(key K) {
	if x.stale = x.stale || len(x.touched) > len(x.heap)+fewestIndexed; x.stale {
		x.touched = nil
	} else {
		x.touched = append(x.touched, key)
	}
}

// touchPresent is touch for a deletion. It does not keep key, which can therefore stay on the stack.
func (x *index[K]) touchPresent(key K) {
	if n := x.nodes[key]; n != nil {
		x.touch(n.key)
	}
}

// update catches up with m, and reports whether it could. Code that was not rewritten may
// have inserted keys, but never deletes any, so the length tells whether some are missing.
func (x *index[K]) update(m source[K]) bool {
	if x.stale {
		return false
	}
	if len(x.touched) > 0 {
		v := x.version
		for _, key := range x.touched {
			x.replace(key, m, v)
		}
		clear(x.touched)
		v.next = new(version[K])
		x.touched, x.version = x.touched[:0], v.next
	}
	return len(x.heap) == m.length
}

func (x *index[K]) replace(key K, m source[K], v *version[K]) {
	n, present := x.nodes[key], m.has(key)
	if n != nil {
		v.removed = append(v.removed, n.ranked)
	}
	switch {
	case present && n != nil: // A key that holds an address has a new rank if it was inserted again.
		n.ranked = ranked[K]{m.rank(key), key}
		heap.Fix(&x.heap, n.at)
	case present:
		n = &node[K]{ranked: ranked[K]{m.rank(key), key}}
		x.nodes[key] = n
		heap.Push(&x.heap, n)
	case n != nil:
		heap.Remove(&x.heap, n.at)
		delete(x.nodes, key)
		*n = node[K]{}
	}
	if present {
		v.added = append(v.added, n.ranked)
	}
}

// keysIn returns the keys that the index had in an earlier version.
func (x *index[K]) keysIn(v *version[K]) []ranked[K] {
	counts := make(map[ranked[K]]int, len(x.heap))
	for _, n := range x.heap {
		counts[n.ranked]++
	}
	for ; v != nil; v = v.next {
		for _, key := range v.added {
			counts[key]--
		}
		for _, key := range v.removed {
			counts[key]++
		}
	}
	keys := make([]ranked[K], 0, len(counts))
	for key, count := range counts {
		if count > 0 {
			keys = append(keys, key)
		}
	}
	return keys
}

// A cursor lists keys in order: from an index for as long as that stays as it was, or else from a snapshot.
type cursor[K comparable] struct {
	index   *index[K]
	version *version[K]
	// frontier holds the nodes whose parents have been listed, but for the children of last.
	frontier frontier[K]
	last     *node[K]
	lastHash uint64

	pending         []ranked[K] // the first is the least
	started, sorted bool
	// listed counts the keys so far. It is the map's record, if it has one.
	listed *int
}

func (c *cursor[K]) next() (key ranked[K], ok bool) {
	if c.index != nil && c.index.version != c.version {
		c.pending, c.sorted = c.index.keysIn(c.version), true
		if c.last != nil {
			c.pending = slices.DeleteFunc(c.pending, func(key ranked[K]) bool { return key.hash <= c.lastHash })
		}
		sortByHash(c.pending)
		c.index = nil
	}
	if c.index != nil {
		return c.nextInIndex()
	}
	if len(c.pending) == 0 {
		return key, false
	}
	// Many loops only want some one key, so sorting waits for the second.
	if !c.sorted && c.started {
		sortByHash(c.pending)
		c.sorted = true
	}
	if c.started = true; c.listed != nil {
		*c.listed++
	}
	key, c.pending = c.pending[0], c.pending[1:]
	return key, true
}

func (c *cursor[K]) nextInIndex() (key ranked[K], ok bool) {
	nodes := c.index.heap
	switch {
	case c.last == nil && len(nodes) > 0:
		c.last = nodes[0]
	case c.last == nil:
		return key, false
	default:
		for _, child := range nodes[min(2*c.last.at+1, len(nodes)):min(2*c.last.at+3, len(nodes))] {
			heap.Push(&c.frontier, child)
		}
		if len(c.frontier.nodeHeap) == 0 {
			c.index = nil
			return key, false
		}
		c.last = heap.Pop(&c.frontier).(*node[K])
	}
	c.lastHash = c.last.hash
	return c.last.ranked, true
}

// A nodeHeap implements heap.Interface, and keeps each node's position in it.
type nodeHeap[K comparable] []*node[K]

func (h nodeHeap[K]) Len() int           { return len(h) }
func (h nodeHeap[K]) Less(i, j int) bool { return h[i].hash < h[j].hash }

func (h nodeHeap[K]) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].at, h[j].at = i, j
}

func (h *nodeHeap[K]) Push(n any) {
	n.(*node[K]).at = len(*h)
	*h = append(*h, n.(*node[K]))
}

func (h *nodeHeap[K]) Pop() any {
	last := (*h)[len(*h)-1]
	(*h)[len(*h)-1], *h = nil, (*h)[:len(*h)-1]
	return last
}

// A frontier is a nodeHeap that leaves the positions alone.
type frontier[K comparable] struct{ nodeHeap[K] }

func (f *frontier[K]) Swap(i, j int) { f.nodeHeap[i], f.nodeHeap[j] = f.nodeHeap[j], f.nodeHeap[i] }
func (f *frontier[K]) Push(n any)    { f.nodeHeap = append(f.nodeHeap, n.(*node[K])) }
