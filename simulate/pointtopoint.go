package simulate

import (
	"github.com/goskel/skel/simulate/internal/match"
	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

// Send returns when data may be reused: at once if it is within the eager limit,
// and otherwise when it has been received.
func (c *Comm) Send(data payload.Buffer, to, tag int) {
	t := current
	if t.plain() && c.ownedBy(t) && uint(to) < uint(c.group.size) && uint(tag) <= MaxTag {
		t.open(trace.Send)
	} else {
		c.begin(trace.Send).checkDestination(c, to, tag)
	}
	start := t.clock
	if to != ProcNull {
		if r := t.transmit(c, c.group.context, to, tag, data); r != nil || t.credit <= 0 {
			t.finishSend(r)
		}
	}
	if t.engine.recorder != nil {
		t.recordSend(start, c, to, tag, data)
	}
	t.leave()
}

func (c *Comm) ownedBy(t *Task) bool { return c != nil && c.owner == t.rank }

// finishSend waits for what transmit returned.
func (t *Task) finishSend(r *Request) {
	if r != nil {
		t.await(r)
		t.engine.free(r)
	}
	if t.credit <= 0 {
		t.giveWay()
	}
}

// Isend starts a send.
func (c *Comm) Isend(data payload.Buffer, to, tag int) *Request {
	t := c.begin(trace.Isend)
	start := t.clock
	t.checkDestination(c, to, tag)
	var r *Request
	if to != ProcNull {
		r = t.transmit(c, c.group.context, to, tag, data)
	}
	if r == nil {
		r = t.newRequest(sending, c, c.group.context, to, tag)
		r.buffer = data
		r.complete(t.clock, t.clock)
	}
	r.status = Status{int(c.rank), tag, data.Size}
	t.finishSend(nil)
	if t.engine.recorder != nil {
		r.row = t.recordRequest(start, r) + 1
	}
	t.leave()
	return r
}

// Recv receives into buffer.
func (c *Comm) Recv(buffer payload.Buffer, from, tag int) Status {
	t := current
	if t.plain() && c.ownedBy(t) && uint(from) < uint(c.group.size) && uint(tag) <= MaxTag {
		t.open(trace.Recv)
		if size, ok := t.takeNote(match.Key{Context: c.group.context, Source: int32(from), Tag: int32(tag)}, buffer); ok {
			t.leave()
			return Status{from, tag, size}
		}
	} else {
		c.begin(trace.Recv).checkSource(c, from, tag)
	}
	start := t.clock
	r := &t.receive
	t.initRequest(r, receiving, c, c.group.context, from, tag)
	r.buffer, r.timed, r.waited = buffer, false, false
	t.startReceive(r)
	t.await(r)
	t.endCall(start, r)
	r.buffer = payload.Buffer{}
	return r.status
}

// RecvNew receives elements of that type into a new buffer, which has no content if the message had none.
func (c *Comm) RecvNew(element payload.Type, from, tag int) (payload.Buffer, Status) {
	t := c.begin(trace.Recv)
	start := t.clock
	r := t.newReceive(allocating, c, payload.Buffer{Type: element}, from, tag)
	t.startReceive(r)
	t.await(r)
	data := r.buffer
	return data, t.endReceive(start, r)
}

// Irecv starts a receive.
func (c *Comm) Irecv(buffer payload.Buffer, from, tag int) *Request {
	t := c.begin(trace.Irecv)
	r := t.newReceive(receiving, c, buffer, from, tag)
	if t.engine.recorder != nil {
		r.row = t.recordRequest(t.clock, r) + 1
	}
	t.startReceive(r)
	t.leave()
	return r
}

// Sendrecv sends and receives at the same time. The buffers may overlap.
func (c *Comm) Sendrecv(data payload.Buffer, to, sendTag int, buffer payload.Buffer, from, recvTag int) Status {
	t := c.begin(trace.Sendrecv)
	start := t.clock
	t.checkDestination(c, to, sendTag)
	r := t.newReceive(receiving, c, buffer, from, recvTag)
	if payload.Overlap(data, buffer) {
		data = data.Clone(nil)
	}
	t.startReceive(r)
	if to != ProcNull {
		t.finishSend(t.transmit(c, c.group.context, to, sendTag, data))
	}
	t.await(r)
	if t.engine.recorder != nil {
		t.recordSend(start, c, to, sendTag, data)
	}
	return t.endReceive(start, r)
}

// Probe waits for a message to arrive, and leaves it to be received.
func (c *Comm) Probe(from, tag int) Status {
	t := c.begin(trace.Probe)
	start := t.clock
	r := t.newReceive(peeking, c, payload.Buffer{}, from, tag)
	t.startReceive(r)
	t.await(r)
	return t.endReceive(start, r)
}

// Iprobe reports whether a message has arrived.
func (c *Comm) Iprobe(from, tag int) (Status, bool) {
	t := beginPoll(trace.Iprobe)
	t.checkComm(c)
	r := t.newReceive(peeking, c, payload.Buffer{}, from, tag)
	t.observeArrivals()
	if from != ProcNull && t.rank.mailbox.unexpected.Peek(r.key) == nil {
		if previous := t.spin.target; previous != nil && previous.kind == peeking {
			t.engine.free(previous)
		}
		t.pollFailed(r)
		return Status{}, false
	}
	t.startReceive(r)
	status, news := r.status, r.claimed != nil && !r.claimed.probed
	if news {
		r.claimed.probed = true
	}
	t.pollSucceeded(t.clock, r, news)
	t.engine.free(r)
	return status, true
}

// A Claim is a message that Mprobe has taken out of matching.
type Claim struct {
	comm     *Comm
	message  *Message // nil if it came from ProcNull
	status   Status
	received bool
}

// Mprobe waits for a message to arrive, and reserves it for the claim's Recv.
func (c *Comm) Mprobe(from, tag int) (*Claim, Status) {
	t := c.begin(trace.Mprobe)
	start := t.clock
	r := t.newReceive(claiming, c, payload.Buffer{}, from, tag)
	t.startReceive(r)
	t.await(r)
	claim := &Claim{comm: c, message: r.claimed, status: r.status}
	return claim, t.endReceive(start, r)
}

// Recv receives the claimed message into buffer.
func (claim *Claim) Recv(buffer payload.Buffer) Status {
	t := beginCall(trace.Recv)
	if claim == nil || claim.comm == nil || claim.received {
		t.fail(Misuse, "the message to receive did not come from mprobe, or was received before")
	}
	claim.received = true
	start := t.clock
	r := t.newReceive(receiving, claim.comm, buffer, claim.status.Source, claim.status.Tag)
	if claim.message != nil {
		r.meet(claim.message)
	} else {
		t.startReceive(r)
	}
	t.await(r)
	return t.endReceive(start, r)
}

func (t *Task) newReceive(kind requestKind, c *Comm, buffer payload.Buffer, from, tag int) *Request {
	t.checkSource(c, from, tag)
	r := t.newRequest(kind, c, c.group.context, from, tag)
	r.buffer = buffer
	return r
}

func (t *Task) checkSource(c *Comm, from, tag int) {
	if uint(from) >= uint(c.group.size) && from != AnySource && from != ProcNull {
		t.failRank(c, "from", from)
	}
	if uint(tag) > MaxTag && tag != AnyTag {
		t.failTag(tag)
	}
}

func (t *Task) startReceive(r *Request) {
	if r.key.Source == ProcNull {
		r.status = noMessage(ProcNull)
		r.complete(t.clock, t.clock)
		return
	}
	t.post(r)
}

func (t *Task) endReceive(start Time, r *Request) Status {
	status := r.status
	t.endCall(start, r)
	t.engine.free(r)
	return status
}

func (t *Task) checkDestination(c *Comm, to, tag int) {
	if uint(to) >= uint(c.group.size) && to != ProcNull {
		t.failRank(c, "to", to)
	}
	if uint(tag) > MaxTag {
		t.failTag(tag)
	}
}

func (t *Task) failRank(c *Comm, role string, rank int) {
	t.fail(BadArgument, "%v %s rank %d, but %s has only ranks 0 to %d", t.call, role, rank, c.group, c.group.size-1)
}

func (t *Task) failTag(tag int) {
	t.fail(BadArgument, "%v with tag %d, but tags run from 0 to %d", t.call, tag, MaxTag)
}
