package simulate

import (
	"fmt"

	"github.com/goskel/skel/simulate/internal/match"
	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

// A Status describes a matched message. Source is a rank in its communicator.
type Status struct{ Source, Tag, Bytes int }

// A Request is one end of a message, or a probe for one: what a task waits on in MPI.
type Request struct {
	comm   *Comm
	key    match.Key // whose Source is the destination when sending
	site   SiteID
	kind   requestKind
	timed  bool // done is known, though it may be in the future
	waited bool // a Wait or Test has returned its status
	polled bool // a Test has failed
	buffer payload.Buffer
	status Status

	posted    Time
	departure Time // of the data
	done      Time

	waiter  *Task
	claimed *Message
	row     int64 // of an Isend or Irecv in the trace, counting from 1
}

type requestKind uint8

const (
	sending requestKind = iota
	receiving
	allocating // a receive that makes its own buffer
	peeking    // Probe
	claiming   // Mprobe
)

func noMessage(source int) Status { return Status{Source: source, Tag: AnyTag} }

func (t *Task) newRequest(kind requestKind, c *Comm, context int32, peer, tag int) *Request {
	r := t.engine.spareRequests.Take()
	t.initRequest(r, kind, c, context, peer, tag)
	return r
}

func (t *Task) initRequest(r *Request, kind requestKind, c *Comm, context int32, peer, tag int) {
	r.comm, r.kind, r.site, r.posted = c, kind, t.site, t.clock
	r.key = match.Key{Context: context, Source: int32(peer), Tag: int32(tag)}
}

// free recycles a finished request that the program never saw.
func (e *engine) free(r *Request) {
	*r = Request{}
	e.spareRequests.Give(r)
}

// meet joins a receive or probe with the message that it matches.
func (r *Request) meet(m *Message) {
	r.status = Status{int(m.key.Source), int(m.key.Tag), m.data.Size}
	if r.kind == peeking || r.kind == claiming {
		r.claimed = m
		at := max(m.envelopeAt, r.posted)
		r.complete(at, at)
		return
	}
	if !r.fits(m.data.Size, m.data.Type) {
		r.reportMisfit(m)
		return
	}
	if r.row != 0 {
		r.resolveRow()
	}
	m.deliverTo(r)
}

func (r *Request) fits(size int, element payload.Type) bool {
	room := r.buffer.Size
	switch {
	case isCollective(r.key.Context):
		return size == room
	case size > 0 && !element.Matches(r.buffer.Type):
		return false
	case r.kind == allocating:
		return size%r.buffer.Type.Size() == 0
	}
	return size <= room
}

func (r *Request) reportMisfit(m *Message) {
	e, size, want := m.to.engine, m.data.Size, r.buffer.Type
	sent := fmt.Sprintf("rank %d sent %s with tag %d%s", m.from.id, describeBuffer(m.data), m.key.Tag, e.at(m.site))
	kind, text := Truncation, fmt.Sprintf("message truncated: the receive has room for %s, but %s", describeBuffer(r.buffer), sent)
	switch {
	case isCollective(r.key.Context):
		kind, text = MismatchedCollective, fmt.Sprintf("mismatched collective: %v expects %d bytes from rank %d, which sends %d%s",
			r.comm.busy.call, r.buffer.Size, m.from.id, size, e.at(m.site))
	case r.kind == allocating || !m.data.Type.Matches(want):
		kind, text = MismatchedType, fmt.Sprintf("mismatched types: the receive is for %v, but %s", want, sent)
	}
	e.report(e.newFinding(kind, m.to, e.site(r.site), text))
}

// complete sets when r is done, and has its waiter resumed then.
func (r *Request) complete(departure, done Time) {
	r.departure, r.done, r.timed = departure, done, true
	if r.polled {
		r.announce()
	}
	switch t := r.waiter; {
	case t == nil || t.state == ended:
	case t.awaited == r && !t.rank.shared():
		t.engine.ready.Add(t.rank.ID())
	default:
		t.schedule(max(t.clock, done))
	}
}

// announce schedules the news that r is done, for a task that may be dozing in a loop of tests.
func (r *Request) announce() {
	owner := r.comm.owner
	e := owner.engine
	e.events.push(event{max(r.done, e.now), e.nextOrder(messageEvent, owner), (*completion)(r)})
}

// A completion is a Request as an event.
type completion Request

func (c *completion) awaits(eventOrder) bool  { return !c.comm.owner.ended }
func (c *completion) origin() (*Rank, SiteID) { return c.comm.owner, c.site }

func (c *completion) happen() {
	if c.comm.owner.disturb() {
		(*Request)(c).announce()
	}
}

// await blocks until r is done.
func (t *Task) await(r *Request) {
	since := t.clock
	if !r.timed {
		t.waitOn(r)
		t.state, t.awaited = blocked, r
		t.rank.resting++
		t.suspend()
		t.rank.resting--
		r.waiter, t.awaited = nil, nil
	}
	t.collect(r, since)
}

func (t *Task) waitOn(r *Request) {
	if r.waiter != nil && r.waiter != t {
		t.fail(Misuse, "two goroutines wait for the same request; the other is%s", t.engine.at(r.waiter.site))
	}
	r.waiter = t
}

// collect moves t to the end of a timed request, for which it has waited since that time.
func (t *Task) collect(r *Request, since Time) {
	if r.waited {
		return
	}
	r.waited = true
	if t.engine.config.TraceLinks {
		t.noteDelay(r, since)
	}
	t.waitForData(since, r.departure, r.done)
	if (r.kind == receiving || r.kind == allocating) && r.key.Source != ProcNull {
		t.payOverhead(r.status.Bytes)
	}
}

// waitForData moves t on to the arrival of data. Its wait counts as transfer from when the data left.
func (t *Task) waitForData(since, departure, arrival Time) {
	usage := &t.rank.usage
	usage.transfer = usage.transfer.Add(max(arrival-max(since, departure), 0))
	t.clock = max(t.clock, arrival)
}

// Wait blocks until r is done. A nil request is done.
func (r *Request) Wait() Status {
	t := beginCall(trace.Wait)
	start, status := t.clock, noMessage(AnySource)
	if r != nil {
		t.await(r)
		status = r.status
	}
	t.endCall(start, r)
	return status
}

// Test reports whether r is done, without blocking.
func (r *Request) Test() (Status, bool) {
	t := beginPoll(trace.Test)
	t.catchUp()
	start, status, news := t.clock, noMessage(AnySource), r != nil && !r.waited
	if r != nil {
		if !r.timed || r.done > t.clock {
			if !r.polled && r.timed {
				r.announce()
			}
			r.polled = true
			t.pollFailed(r)
			return Status{}, false
		}
		if news {
			t.Change()
		}
		t.collect(r, start)
		status = r.status
	}
	t.pollSucceeded(start, r, news)
	return status, true
}

// Waitall waits for each of the requests, and passes its status to done.
func Waitall(requests []*Request, done func(index int, s Status)) {
	t := beginCall(trace.Waitall)
	start := t.clock
	for i, r := range requests {
		if r == nil {
			done(i, noMessage(AnySource))
			continue
		}
		t.await(r)
		done(i, r.status)
	}
	if t.engine.recorder != nil {
		t.recordWaitall(start, requests)
	}
	t.leave()
}

// Waitany waits for the first of the requests to be done, passing over those that
// are nil or were waited for before. If there is none it returns Undefined.
func Waitany(requests []*Request) (int, Status) {
	t := beginCall(trace.Waitany)
	start := t.clock
	t.catchUp()
	first, active := earliest(requests)
	for active && (first < 0 || requests[first].done > t.clock) {
		t.awaitAny(requests, first)
		first, active = earliest(requests)
	}
	if !active {
		t.endCall(start, nil)
		return Undefined, noMessage(AnySource)
	}
	r := requests[first]
	t.collect(r, start)
	t.endCall(start, r)
	return first, r.status
}

// earliest returns the index of the active request known to be done soonest, or
// -1; and whether any is active.
func earliest(requests []*Request) (first int, active bool) {
	first = -1
	for i, r := range requests {
		if r != nil && !r.waited {
			active = true
			if r.timed && (first < 0 || r.done < requests[first].done) {
				first = i
			}
		}
	}
	return first, active
}

// awaitAny blocks until requests[first] is done, or another turns out to be done sooner.
func (t *Task) awaitAny(requests []*Request, first int) {
	for _, r := range requests {
		if r != nil && !r.timed {
			t.waitOn(r)
		}
	}
	if first >= 0 {
		t.schedule(requests[first].done)
	}
	t.state, t.awaitedOf = blocked, requests
	t.rank.resting++
	t.suspend()
	t.rank.resting--
	t.awaitedOf = nil
	for _, r := range requests {
		if r != nil && r.waiter == t {
			r.waiter = nil
		}
	}
}
