package diagnose

import (
	"context"
	"slices"

	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
)

// A hop is where a chain of rule 4 came over from another rank. Chains share their beginnings,
// and the collector takes those that lead nowhere.
type hop struct {
	before *hop // the chain of the rank that it came from
	from   int32
	line   lineID // of the call that it came to
	// Of the time between left and arrived, delay was contention and the rest transfer.
	left, arrived, delay vtime.Time
}

type interval struct{ from, to vtime.Time }

// followPath charges the critical path to lines. The same pass over the trace finds how evenly
// each line's computation was shared out.
func (r *replay) followPath(ctx context.Context) error {
	stretches := r.unwindPath()
	computed := tally[lineID]{}
	for id := range r.ranks {
		if err := ctx.Err(); err != nil {
			return err
		}
		own := stretches[id]
		charge := func(kind Kind, line lineID, from, to vtime.Time) {
			if kind == Compute && to > from {
				computed[line] += (to - from).Seconds()
			}
			for len(own) > 0 && own[len(own)-1].to <= from {
				own = own[:len(own)-1]
			}
			for _, s := range slices.Backward(own) {
				if s.from >= to {
					break
				}
				r.chargePath(kind, line, min(s.to, to)-max(s.from, from))
			}
		}
		l := r.newLane(id, false)
		for l.next() {
			line, delayed := r.lineOf(l.call.Site), l.until-min(l.call.Delay, l.until-l.since)
			if l.call.Op == trace.Compute {
				charge(Compute, line, l.free, l.until)
				continue
			}
			charge(Compute, line, l.free, l.since)
			charge(Transfer, line, l.since, delayed)
			charge(Contention, line, delayed, l.until)
		}
		if err := l.calls.Err(); err != nil {
			return err
		}
		for line, seconds := range computed {
			r.lines[line].load.add(id, seconds)
		}
		clear(computed)
	}
	return nil
}

// unwindPath charges the path's hops, and returns each rank's stretches between them, last first.
func (r *replay) unwindPath() [][]interval {
	stretches := make([][]interval, len(r.ranks))
	id, until, h := r.last.id, r.last.until, r.last.path
	r.chargePath(Compute, r.unknown(), r.end-until)
	for i := range r.ranks {
		r.ranks[i].path = nil // The chain can then be collected as it is unwound.
	}
	for ; ; id, h = h.from, h.before {
		if len(stretches[id]) == 0 {
			r.criticalRanks++
		}
		if h == nil {
			stretches[id] = append(stretches[id], interval{0, until})
			r.Observer.Critical(int(id), 0, until)
			return stretches
		}
		// The clocks of real ranks may disagree about the order.
		arrived, left := min(h.arrived, until), min(h.left, until)
		stretches[id] = append(stretches[id], interval{arrived, until})
		r.Observer.Critical(int(id), left, until)
		delay := min(h.delay, arrived-left)
		r.chargePath(Contention, h.line, delay)
		r.chargePath(Transfer, h.line, arrived-left-delay)
		until = left
	}
}

func (r *replay) chargePath(kind Kind, line lineID, length vtime.Time) {
	r.lines[line].Critical[kind] += length.Seconds()
	r.critical[kind] += length.Seconds()
}
