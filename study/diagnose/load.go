package diagnose

import (
	"cmp"
	"context"

	"github.com/goskel/skel/simulate"
)

// A load is how something was shared out among the ranks that had any of it.
type load struct {
	ranks             int
	sum, most, second float64
	heaviest          int
}

func (l *load) add(rank int, amount float64) {
	l.ranks, l.sum, l.second = l.ranks+1, l.sum+amount, max(l.second, min(amount, l.most))
	if amount > l.most {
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
	visits, seen := make([]load, len(r.loads)), []lineID{} // a rank's visits to each line
	for id := range r.trace.Header.Ranks {
		l := r.newLane(id, false)
		for l.next() {
			if line, length := r.lineOf(l.call.Site), l.computedUntil()-l.free; length > 0 {
				if visits[line].add(id, length.Seconds()); visits[line].ranks == 1 {
					seen = append(seen, line)
				}
			}
		}
		if err := cmp.Or(l.calls.Err(), ctx.Err()); err != nil {
			return err
		}
		for _, line := range seen {
			v := visits[line]
			if r.timed() && v.ranks > 4 { // The host may have interrupted the longest two.
				v.sum -= v.most + v.second
			}
			r.loads[line].add(id, v.sum)
			visits[line] = load{}
		}
		seen = seen[:0]
	}
	return nil
}

// timed reports whether a host's clock gave the computation its time.
func (r *replay) timed() bool { return r.real || r.trace.Header.Compute == string(simulate.Measured) }
