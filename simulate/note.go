package simulate

import (
	"math"

	"github.com/goskel/skel/simulate/internal/match"
	"github.com/goskel/skel/simulate/payload"
)

// A note stands for the commonest message of a skeleton under loggp: an eager one
// without content, whose arrival time is known as it leaves. It is a third the size
// of a Message, and is received in one step.
//
// Notes are only a short cut. A mailbox holds a few while it has no unexpected
// Message, and turns them into Messages whenever anything more is asked of them.
type note struct {
	key                match.Key
	site               SiteID
	order              eventOrder
	departure, arrival Time
	size               int32
	element            payload.Type
}

// notable reports whether an eager message to that rank can travel as a note.
func (e *engine) notable(to *Rank, context int32, data payload.Buffer) bool {
	return e.logGP != nil && data.Content() == nil && data.Size <= math.MaxInt32 && to.mailbox.takesAtOnce(context)
}

// sendNote delivers n, whose arrival it sets, to a posted receive or else to the mailbox.
func (t *Task) sendNote(n *note, to *Rank) {
	e, box := t.engine, &to.mailbox
	n.arrival = e.logGP.Send(t.rank.ID(), to.ID(), int(n.size), n.departure)
	var r *Request
	if !box.posted.Empty() {
		r = box.posted.Take(n.key)
	}
	switch {
	case r == nil && int(box.noted) < len(box.notes) && box.unexpected.Empty():
		box.notes[box.noted] = *n
		box.noted++
	case r == nil:
		box.keep(n.expand(to))
	case r.suits(n):
		r.receiveNote(n, e)
	default:
		m, peeks := n.expand(to), r.kind == peeking
		if r.meet(m); peeks {
			m.arrive()
		}
	}
}

// postAmongNotes is like post, but reports false if that takes Messages.
func (t *Task) postAmongNotes(r *Request) bool {
	box := &t.rank.mailbox
	notes := box.notes[:box.noted]
	for i := range notes {
		if !r.key.Accepts(notes[i].key) {
			continue
		}
		if !r.suits(&notes[i]) {
			return false
		}
		r.receiveNote(&notes[i], t.engine)
		box.dropNote(i)
		return true
	}
	box.posted.Add(r.key, r)
	return true
}

// takeNote is a whole blocking receive, if its message is a note that fits. It
// returns the message's size.
func (t *Task) takeNote(key match.Key, buffer payload.Buffer) (int, bool) {
	box := &t.rank.mailbox
	for i := range int(box.noted) {
		n := &box.notes[i]
		if n.key != key {
			continue
		}
		size := int(n.size)
		if size > buffer.Size || n.element != buffer.Type || t.engine.recorder != nil {
			break
		}
		t.engine.matched++
		t.waitForData(t.clock, n.departure, n.arrival)
		t.payOverhead(size)
		box.dropNote(i)
		return size, true
	}
	return 0, false
}

func (box *mailbox) dropNote(at int) {
	for box.noted--; at < int(box.noted); at++ {
		box.notes[at] = box.notes[at+1]
	}
}

// suits reports whether r is an ordinary receive into which n fits.
func (r *Request) suits(n *note) bool {
	return r.kind == receiving && r.fits(int(n.size), n.element)
}

func (r *Request) receiveNote(n *note, e *engine) {
	r.status = Status{int(n.key.Source), int(n.key.Tag), int(n.size)}
	if r.row != 0 {
		r.resolveRow()
	}
	e.matched++
	r.complete(n.departure, max(n.arrival, r.posted))
}

// expand returns the Message that n stands for.
func (n *note) expand(to *Rank) *Message {
	e := to.engine
	m := e.newMessage(to)
	m.key, m.site, m.order, m.from, m.to = n.key, n.site, n.order, &e.ranks[n.order.rank()], to
	m.data = payload.Buffer{Size: int(n.size), Type: n.element}
	m.departure, m.arrival = n.departure, n.arrival
	m.envelopeAt = n.departure.Add(e.network.Latency(m.from.ID(), to.ID()))
	return m
}

// expandNotes moves the rank's notes to its queue of unexpected messages.
func (r *Rank) expandNotes() {
	box := &r.mailbox
	for i := range box.noted {
		box.unexpected.Add(box.notes[i].key, box.notes[i].expand(r))
	}
	box.noted = 0
}
