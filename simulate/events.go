package simulate

import "slices"

// An event is something due at a simulated time.
type event struct {
	at    Time
	order eventOrder
	due   due
}

// A due is a task to resume, a timer to fire or a message to deliver.
type due interface {
	// awaits reports whether the event is still wanted: events are not removed
	// from the queue when they are cancelled or moved.
	awaits(order eventOrder) bool
	happen()
	// origin returns the rank and site that scheduled the event.
	origin() (*Rank, SiteID)
}

// eventOrder breaks ties in time: by class, then by rank, then by age. It is
// unique to an event, and never zero.
type eventOrder uint64

type eventClass uint64

// A task that resumes sees the messages and timers of the same instant.
const (
	messageEvent eventClass = iota
	timerEvent
	taskEvent
)

func (e *engine) nextOrder(class eventClass, r *Rank) eventOrder {
	const rankBits, serialBits = 24, 38
	e.serial++
	return eventOrder(uint64(class)<<(rankBits+serialBits) | uint64(r.id)<<serialBits | e.serial&(1<<serialBits-1))
}

func (a *event) before(b *event) bool {
	return a.at < b.at || a.at == b.at && a.order < b.order
}

func (a *event) live() bool { return a.due.awaits(a.order) }

// An eventQueue is a binary min-heap. It is written out because container/heap
// would allocate for each event.
type eventQueue struct {
	heap    []event
	sweepAt int // the length at which dead events are next cleared out
}

func (q *eventQueue) push(ev event) {
	if len(q.heap) >= q.sweepAt {
		q.sweep()
	}
	q.heap = append(q.heap, ev)
	at := len(q.heap) - 1
	for at > 0 && ev.before(&q.heap[(at-1)/2]) {
		q.heap[at] = q.heap[(at-1)/2]
		at = (at - 1) / 2
	}
	q.heap[at] = ev
}

// peek returns the earliest live event, or nil.
func (q *eventQueue) peek() *event {
	for len(q.heap) > 0 {
		if q.heap[0].live() {
			return &q.heap[0]
		}
		q.pop()
	}
	return nil
}

func (q *eventQueue) pop() event {
	first, end := q.heap[0], len(q.heap)-1
	last := q.heap[end]
	q.heap[end] = event{}
	if q.heap = q.heap[:end]; end > 0 {
		q.sink(0, last)
	}
	return first
}

// sink puts ev at or below position at.
func (q *eventQueue) sink(at int, ev event) {
	for child := 2*at + 1; child < len(q.heap); child = 2*at + 1 {
		if child+1 < len(q.heap) && q.heap[child+1].before(&q.heap[child]) {
			child++
		}
		if !q.heap[child].before(&ev) {
			break
		}
		q.heap[at], at = q.heap[child], child
	}
	q.heap[at] = ev
}

// sweep keeps a program that forever resets a distant timer from filling the queue.
func (q *eventQueue) sweep() {
	q.heap = slices.DeleteFunc(q.heap, func(ev event) bool { return !ev.live() })
	for at := len(q.heap)/2 - 1; at >= 0; at-- {
		q.sink(at, q.heap[at])
	}
	q.sweepAt = 2*len(q.heap) + 1024
}
