package simulate

import (
	"slices"

	"github.com/goskel/skel/simulate/internal/wheel"
)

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
// unique to a live event, and never zero.
type eventOrder uint64

type eventClass uint64

// A task that resumes sees the messages and timers of the same instant.
const (
	messageEvent eventClass = iota
	timerEvent
	taskEvent
)

const rankBits, serialBits = 24, 38

func (o eventOrder) rank() int { return int(o >> serialBits & (1<<rankBits - 1)) }

func (e *engine) nextOrder(class eventClass, r *Rank) eventOrder {
	e.serial++
	return eventOrder(uint64(class)<<(rankBits+serialBits) | uint64(r.id)<<serialBits | e.serial&(paused-1))
}

// paused puts the end of a pause after a rank's other events of that instant.
const paused = 1 << (serialBits - 1)

// pauseOrder goes by t's number and not by age, which a doze would upset.
func (t *Task) pauseOrder() eventOrder {
	return eventOrder(uint64(taskEvent)<<(rankBits+serialBits) | uint64(t.rank.id)<<serialBits | paused | uint64(t.id))
}

func (a *event) before(b *event) bool {
	return a.at < b.at || a.at == b.at && a.order < b.order
}

func (a *event) live() bool { return a.due.awaits(a.order) }

// An eventQueue keeps events on a timing wheel until their instant comes, and then
// orders them in a binary min-heap. That is written out because container/heap
// would allocate for each event.
type eventQueue struct {
	heap    []event // those not after later.Now
	coming  []event
	later   wheel.Queue[event]
	sweepAt int // the length at which dead events are next cleared out
}

func (q *eventQueue) len() int { return len(q.heap) + q.later.Len() }

// all yields the events, live or not, in no particular order.
func (q *eventQueue) all(yield func(event) bool) {
	for _, ev := range q.heap {
		if !yield(ev) {
			return
		}
	}
	q.later.All(yield)
}

func (q *eventQueue) push(ev event) {
	if q.len() >= q.sweepAt {
		q.sweep()
	}
	if ev.at > q.later.Now() {
		q.later.Push(ev.at, ev)
		return
	}
	q.heap = append(q.heap, ev)
	at := len(q.heap) - 1
	for at > 0 && ev.before(&q.heap[(at-1)/2]) {
		q.heap[at] = q.heap[(at-1)/2]
		at = (at - 1) / 2
	}
	q.heap[at] = ev
}

// peek returns the earliest live event, or nil if there is none up to that time.
func (q *eventQueue) peek(until Time) *event {
	for {
		if len(q.heap) == 0 {
			if q.later.Len() == 0 || q.later.Next() > until {
				return nil
			}
			q.heap = q.later.Pop(q.heap)
			q.heapify()
			q.coming = q.later.Preview(q.coming[:0])
			prefetchEvents(q.coming)
		}
		if first := &q.heap[0]; first.at > until {
			return nil
		} else if first.live() {
			return first
		}
		q.pop()
	}
}

// pop removes the event that peek returned.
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

func (q *eventQueue) heapify() {
	for at := len(q.heap)/2 - 1; at >= 0; at-- {
		q.sink(at, q.heap[at])
	}
}

// sweep keeps a program that forever resets a distant timer from filling the queue.
func (q *eventQueue) sweep() {
	dead := func(ev event) bool { return !ev.live() }
	q.later.DeleteFunc(dead)
	q.heap = slices.DeleteFunc(q.heap, dead)
	q.heapify()
	q.sweepAt = 2*q.len() + 1024
}
