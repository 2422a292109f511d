package diagnose

import (
	"github.com/goskel/skel/simulate/vtime"
	"github.com/goskel/skel/study/internal/calls"
)

// A flow is the messages that one line sends.
type flow struct {
	messages, bytes int64
	// fastest is the shortest time from a send to the end of a receive that waited for it, without contention.
	fastest vtime.Time
	// stops counts the flow's starts and finishes at each line.
	stops  map[lineID]*stop
	bursts bursts
}

type stop struct{ all, following int64 }

func (r *replay) noteSend(k *rank, end *calls.End, m *message) {
	f := r.flows[k.line]
	if f == nil {
		f = &flow{fastest: vtime.Never, stops: map[lineID]*stop{}}
		r.flows[k.line] = f
	}
	f.messages, f.bytes = f.messages+1, f.bytes+end.Bytes
	m.follows = k.burst.add(end, &f.bursts)
	r.stopAt(k.line, m)
}

func (r *replay) noteFinish(k *rank, end *calls.End, m *message) {
	if end.Receives || !end.Blocking {
		r.stopAt(k.line, m)
	}
	if !end.Receives {
		return
	}
	k.burst.receives++
	if k.noteGathered(m); m.receive.line != k.line {
		r.stopAt(m.receive.line, m)
	}
	if f := r.flows[m.send.line]; m.send.at >= k.since && k.until-k.call.Delay > m.send.at {
		f.fastest = min(f.fastest, k.until-k.call.Delay-m.send.at)
	}
}

func (r *replay) stopAt(line lineID, m *message) {
	f := r.flows[m.send.line]
	s := f.stops[line]
	if s == nil {
		s = new(stop)
		f.stops[line] = s
	}
	r.lines[line].ends++
	if s.all++; m.follows {
		s.following++
	}
}

// criticalTime returns the part of the critical path that some of a flow's messages take.
func (r *replay) criticalTime(f *flow, count func(*stop) int64) (seconds float64) {
	for _, line := range sortedKeys(f.stops) {
		seconds += r.lines[line].Critical.Communication() * float64(count(f.stops[line])) / float64(r.lines[line].ends)
	}
	return seconds
}
