package diagnose

import (
	"cmp"
	"context"
)

// A load is how something was shared out among the ranks that had any of it.
type load struct {
	ranks     int
	sum, most float64
	heaviest  int
}

func (l *load) add(rank int, amount float64) {
	if l.ranks, l.sum = l.ranks+1, l.sum+amount; amount > l.most {
		l.most, l.heaviest = amount, rank
	}
}

// ratio returns the heaviest rank's amount over the mean of the others that had any.
func (l load) ratio() float64 {
	if l.ranks < 2 || l.sum <= l.most {
		return 1
	}
	return l.most / (l.sum - l.most) * float64(l.ranks-1)
}

// weighLines finds how each line's computation was shared out. It may run beside the replay.
func (r *replay) weighLines(ctx context.Context) error {
	computed, seen := make([]float64, len(r.loads)), []lineID{}
	for id := range r.trace.Header.Ranks {
		l := r.newLane(id, false)
		for l.next() {
			if line, length := r.lineOf(l.call.Site), l.computedUntil()-l.free; length > 0 {
				if computed[line] == 0 {
					seen = append(seen, line)
				}
				computed[line] += length.Seconds()
			}
		}
		if err := cmp.Or(l.calls.Err(), ctx.Err()); err != nil {
			return err
		}
		for _, line := range seen {
			r.loads[line].add(id, computed[line])
			computed[line] = 0
		}
		seen = seen[:0]
	}
	return nil
}
