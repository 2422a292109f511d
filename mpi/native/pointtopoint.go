//go:build skelmpi

package native

import (
	"sync/atomic"

	"github.com/goskel/skel/mpi/native/internal/libmpi"
	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

// A Status describes a matched message. Source is a rank in its communicator.
type Status struct{ Source, Tag, Bytes int }

func noMessage(source int) Status { return Status{Source: source, Tag: AnyTag} }

// statusOf returns what a receive or probe from that source matched.
func statusOf(r libmpi.Result, from int) Status {
	if from == ProcNull { // Libraries differ in what they say about it.
		return noMessage(ProcNull)
	}
	return Status{r.Source, programTag(r.Tag), r.Bytes}
}

// matched ends a receive or probe from that source.
func (k call) matched(c *Comm, r libmpi.Result, from int) Status {
	s := statusOf(r, from)
	k.showMessage(c, s.Source, s.Tag, s.Bytes)
	return s
}

func (k call) setSend(how *libmpi.Call, c *Comm, data payload.Buffer, to, tag int) {
	if to != ProcNull {
		k.checkRank(c, "to", to)
	}
	how.Comm, how.Send, how.SendCount, how.To, how.SendTag = c.handle, outgoing(data), data.Size, to, k.libraryTag(tag)
}

func (k call) setReceive(how *libmpi.Call, c *Comm, buffer payload.Buffer, from, tag int) {
	if from != ProcNull && from != AnySource {
		k.checkRank(c, "from", from)
	}
	how.Comm, how.Recv, how.RecvCount, how.From, how.RecvTag = c.handle, incoming(buffer), buffer.Size, from, k.wantedTag(tag)
}

// Send is MPI_Send.
func (c *Comm) Send(data payload.Buffer, to, tag int) {
	k, how := c.begin(trace.Send), libmpi.Call{Function: libmpi.Send}
	k.setSend(&how, c, data, to, tag)
	k.must(how.Do())
	k.showMessage(c, to, tag, data.Size)
}

// Recv is MPI_Recv.
func (c *Comm) Recv(buffer payload.Buffer, from, tag int) Status {
	k, how := c.begin(trace.Recv), libmpi.Call{Function: libmpi.Recv}
	k.setReceive(&how, c, buffer, from, tag)
	return k.matched(c, k.must(how.Do()), from)
}

// RecvNew receives elements of that type into a new buffer.
func (c *Comm) RecvNew(element payload.Type, from, tag int) (payload.Buffer, Status) {
	k := c.begin(trace.Recv)
	claim := k.claim(c, from, tag)
	size := claim.status.Bytes
	if size%element.Size() != 0 {
		fail("mismatched types: the receive is for %v, but rank %d sent %d bytes with tag %d", element, claim.status.Source, size, claim.status.Tag)
	}
	// Words align the memory for any element.
	buffer := payload.Of(make([]uint64, (size+7)/8)).Slice(0, size)
	buffer.Type = element
	return buffer, k.receive(claim, buffer)
}

// Sendrecv is MPI_Sendrecv. The buffers may overlap.
func (c *Comm) Sendrecv(data payload.Buffer, to, sendTag int, buffer payload.Buffer, from, recvTag int) Status {
	k, how := c.begin(trace.Sendrecv), libmpi.Call{Function: libmpi.Sendrecv}
	k.setSend(&how, c, apart(data, buffer), to, sendTag)
	k.setReceive(&how, c, buffer, from, recvTag)
	r := k.must(how.Do())
	k.showMessage(c, to, sendTag, data.Size)
	return k.matched(c, r, from)
}

// Probe is MPI_Probe.
func (c *Comm) Probe(from, tag int) Status {
	k, how := c.begin(trace.Probe), libmpi.Call{Function: libmpi.Probe}
	k.setReceive(&how, c, payload.Buffer{}, from, tag)
	return k.matched(c, k.must(how.Do()), from)
}

// Iprobe is MPI_Iprobe.
func (c *Comm) Iprobe(from, tag int) (Status, bool) {
	k, how := c.begin(trace.Iprobe), libmpi.Call{Function: libmpi.Probe}
	k.setReceive(&how, c, payload.Buffer{}, from, tag)
	if r := k.must(how.Try()); r.Done {
		return k.matched(c, r, from), true
	}
	if k.traced() {
		tracer.addFailedPoll(k.messageRow(c, c.envelope(from, tag, trace.None)))
	}
	return Status{}, false
}

// A Claim is a message that Mprobe has taken out of matching.
type Claim struct {
	comm     *Comm
	message  libmpi.Handle
	status   Status
	received atomic.Bool
}

// Mprobe is MPI_Mprobe.
func (c *Comm) Mprobe(from, tag int) (*Claim, Status) {
	k := c.begin(trace.Mprobe)
	claim := k.claim(c, from, tag)
	k.showMessage(c, claim.status.Source, claim.status.Tag, claim.status.Bytes)
	return claim, claim.status
}

// Recv is MPI_Mrecv.
func (claim *Claim) Recv(buffer payload.Buffer) Status {
	k := begin(trace.Recv)
	if claim == nil || claim.comm == nil || claim.received.Swap(true) {
		fail("the message to receive did not come from mprobe, or was received before")
	}
	return k.receive(claim, buffer)
}

func (k call) claim(c *Comm, from, tag int) *Claim {
	how := libmpi.Call{Function: libmpi.Mprobe}
	k.setReceive(&how, c, payload.Buffer{}, from, tag)
	r := k.must(how.Do())
	return &Claim{comm: c, message: r.Handle, status: statusOf(r, from)}
}

func (k call) receive(claim *Claim, buffer payload.Buffer) Status {
	s := claim.status
	if s.Bytes > buffer.Size { // A library may treat this error as fatal, since the call names no communicator.
		fail("message truncated: the receive has room for %d bytes, but rank %d sent %d with tag %d", buffer.Size, s.Source, s.Bytes, s.Tag)
	}
	if s.Source != ProcNull {
		k.must((&libmpi.Call{Function: libmpi.Mrecv, Handle: claim.message, Recv: incoming(buffer), RecvCount: buffer.Size}).Do())
	}
	k.showMessage(claim.comm, s.Source, s.Tag, s.Bytes)
	return s
}
