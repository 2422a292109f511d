package simulate

import (
	"github.com/goskel/skel/simulate/internal/cache"
	"github.com/goskel/skel/simulate/network"
)

// Waiting for memory is most of what a message costs. These functions ask for it
// early, and change nothing. Those that take a list go over it once for each level
// of pointers, so that a level has arrived when the next is read.

// fewArrivals is how many may be reported at once for all the ranks that they wake to fit the cache.
const fewArrivals = 128

// busySlots is how many of a mailbox's slots are commonly in use.
const busySlots = 4

func prefetchArrivals(arrivals []network.Arrival) {
	for _, a := range arrivals {
		cache.Fetch(a.Receiver.(*transfer))
	}
	for _, a := range arrivals {
		m := a.Receiver.(*transfer)
		if m.receiver != nil {
			cache.FetchBetween(m.to, &m.to.mailbox.taken)
			cache.Fetch(m.receiver)
		}
		if m.sender != nil {
			cache.FetchBetween(m.from, &m.from.main.awaited)
			cache.Fetch(m.sender)
		}
	}
}

func prefetchEvents(events []event) {
	for _, ev := range events {
		switch due := ev.due.(type) {
		case *Task:
			cache.Fetch(due)
		case *Message:
			cache.Fetch(due)
		}
	}
	for _, ev := range events {
		if t, ok := ev.due.(*Task); ok {
			t.prefetch()
		}
	}
}

// prefetch asks for what resuming t will touch.
func (t *Task) prefetch() {
	t.memory.Fetch()
	cache.FetchBetween(t.rank, &t.rank.mailbox.slots[busySlots-1])
}

// prefetch asks for what a sender will touch.
func (box *mailbox) prefetch() { cache.FetchBetween(box, &box.slots[busySlots-1]) }
