package maxmin

import (
	"slices"

	"github.com/goskel/skel/simulate/internal/cache"
	"github.com/goskel/skel/simulate/internal/pool"
	"github.com/goskel/skel/simulate/internal/wheel"
	"github.com/goskel/skel/simulate/vtime"
)

// A Receiver is told when a flow ends.
type Receiver interface {
	Arrived(at vtime.Time)
}

// A System is a set of flows, and the time that they have reached.
type System struct {
	now    vtime.Time
	events wheel.Queue[event]
	flows  int // started or not
	hops   int // of the started flows

	// The flow added last, while it waits to start. Others of that instant join its event.
	newest      *flow
	newestStart vtime.Time

	due              []event
	queue, lastRound []*Link
	retimed          []*Link
	patience         int

	spareFlows   pool.Pool[flow]
	spareBundles pool.Pool[bundle]
}

// An event starts a list of flows, or looks for the finished flows of a link.
type event struct {
	starts *flow
	link   *Link
}

type flow struct {
	hops     []hop
	owner    *Link
	at       int32 // in owner.own
	bytes    float64
	next     *flow // to start at the same instant
	receiver Receiver
	hopRoom  [2]hop
}

// New returns a system without flows.
func New() *System { return &System{patience: defaultPatience} }

// Add has bytes start to move at that time, which must not be before the last
// Advance. The route must have at least one link and none twice. It is not kept.
func (s *System) Add(route []*Link, bytes float64, start vtime.Time, r Receiver) {
	f := s.spareFlows.Take()
	if f.hops == nil {
		f.hops = f.hopRoom[:]
	}
	f.hops = slices.Grow(f.hops[:0], len(route))[:len(route)]
	for i, l := range route {
		f.hops[i].link, f.hops[i].flow = l, f
	}
	f.bytes, f.receiver, f.next = bytes, r, nil
	s.flows++
	if start = min(start, vtime.Never-1); s.newest != nil && s.newestStart == start {
		s.newest.next = f
	} else {
		s.events.Push(start, event{starts: f})
	}
	s.newest, s.newestStart = f, start
}

// Next returns the time of the next event, or vtime.Never if there is no flow.
func (s *System) Next() vtime.Time { return s.events.Next() }

// Advance handles all the events at Next, and then solves once (rule 1).
// Receivers must not add flows.
func (s *System) Advance() {
	s.now, s.newest = s.events.Next(), nil
	s.due = s.events.Pop(s.due[:0])
	for _, ev := range s.due {
		if ev.link != nil {
			if cache.Warm(ev.link); ev.link.due == s.now {
				s.finishFlows(ev.link)
			}
		}
		for f := ev.starts; f != nil; f = f.next {
			for i := range f.hops {
				cache.Warm(&f.hops[i].link.usage)
				f.hops[i].link.flows++
			}
		}
	}
	for _, ev := range s.due {
		for f := ev.starts; f != nil; f = f.next {
			s.start(f)
		}
	}
	s.solve()
	s.schedule()
}

// start gives a flow to the link that is most likely its bottleneck.
func (s *System) start(f *flow) {
	owner := f.hops[0].link
	lowest := owner.offer()
	for i := 1; i < len(f.hops); i++ {
		if offer := f.hops[i].link.offer(); offer < lowest {
			owner, lowest = f.hops[i].link, offer
		}
	}
	if !owner.saturated() {
		s.open(owner, owner.capacity/float64(owner.flows))
	}
	s.hops += len(f.hops)
	s.attach(f, owner, f.bytes)
}

func (s *System) finishFlows(l *Link) {
	l.due = vtime.Never
	l.warm()
	for l.saturated() && l.firstFinish() <= s.now {
		f := l.own[0].flow
		for i := range f.hops {
			f.hops[i].link.flows--
		}
		s.detach(f)
		s.hops -= len(f.hops)
		s.flows--
		f.receiver.Arrived(s.now)
		s.spareFlows.Give(f)
	}
	s.retime(l)
}

// transfer makes another link the owner of a flow.
func (s *System) transfer(f *flow, to *Link) {
	from := f.owner
	from.tick(s.now)
	left := from.own[f.at].finish - from.served
	s.detach(f)
	s.attach(f, to, left)
}

func (s *System) attach(f *flow, owner *Link, bytes float64) {
	owner.tick(s.now)
	f.owner = owner
	if owner.own.push(ownFlow{owner.served + bytes, f}); f.at == 0 {
		s.retime(owner)
	}
	s.review(owner)
	for i := range f.hops {
		if h := &f.hops[i]; h.link != owner {
			s.join(h, owner)
		}
	}
}

func (s *System) detach(f *flow) {
	f.owner.own.remove(int(f.at))
	s.review(f.owner)
	for i := range f.hops {
		if h := &f.hops[i]; h.bundle != nil {
			s.leave(h)
		}
	}
}

// retime notes that a link's first flow may end before the link's event.
func (s *System) retime(l *Link) {
	if !l.retimed {
		l.retimed = true
		s.retimed = append(s.retimed, l)
	}
}

// schedule adds an event only for a finish that has moved earlier. An event that
// comes too early finds nothing finished, and is scheduled again.
func (s *System) schedule() {
	for _, l := range s.retimed {
		if l.retimed = false; !l.saturated() {
			continue
		}
		if at := max(l.firstFinish(), s.now); at < l.due {
			l.due = at
			s.events.Push(at, event{link: l})
		}
	}
	s.retimed = s.retimed[:0]
	if s.flows == 0 && s.events.Len() > 0 { // Or the run would seem to have something to wait for.
		s.events.DeleteFunc(func(ev event) bool {
			ev.link.due = vtime.Never
			return true
		})
	}
}
