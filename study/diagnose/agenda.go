package diagnose

import "github.com/goskel/skel/simulate/vtime"

// An agenda is a heap of the ranks' next turns. Package container/heap would allocate for each.
type agenda []turn

type turn struct {
	at vtime.Time
	// Calls that end come after those that begin at the same instant, for which they may have waited.
	ends bool
	rank int32
}

func (t turn) before(other turn) bool {
	if t.at != other.at {
		return t.at < other.at
	} else if t.ends != other.ends {
		return other.ends
	}
	return t.rank < other.rank
}

func (a *agenda) push(t turn) {
	*a = append(*a, t)
	a.lift(t, len(*a)-1)
}

// lift puts t at the free place i, or above it.
func (a agenda) lift(t turn, i int) {
	for ; i > 0 && t.before(a[(i-1)/2]); i = (i - 1) / 2 {
		a[i] = a[(i-1)/2]
	}
	a[i] = t
}

// pop returns the rank whose turn is first.
func (a *agenda) pop() int32 {
	heap, n := *a, len(*a)-1
	first, free := heap[0].rank, 0
	for child := 1; child < n; child = 2*free + 1 {
		if child+1 < n && heap[child+1].before(heap[child]) {
			child++
		}
		heap[free], free = heap[child], child
	}
	heap.lift(heap[n], free)
	*a = heap[:n]
	return first
}
