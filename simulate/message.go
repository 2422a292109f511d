package simulate

import (
	"cmp"
	"slices"

	"github.com/goskel/skel/simulate/internal/match"
	"github.com/goskel/skel/simulate/internal/wheel"
	"github.com/goskel/skel/simulate/payload"
)

// A Message is a send on its way to a receive.
//
// Its envelope travels ahead of its data and takes just the path's latency, so
// envelopes between two ranks arrive in the order sent; matching goes by them.
// An eager message's data follows at once. A rendezvous message's data leaves
// only when the receiver's answer has come back.
type Message struct {
	key      match.Key
	site     SiteID
	data     payload.Buffer
	receiver *Request
	sender   *Request // nil in an eager message

	arrival    Time // of the data, or untimed
	departure  Time // of the data
	envelopeAt Time
	order      eventOrder

	from, to *Rank
	storage  *[]byte // for a copy of the data
	slot     uint8   // its bit in the mailbox's taken, or 0 if it lives elsewhere
	probed   bool    // Iprobe has found it
}

// untimed is an arrival that is not known yet.
const untimed Time = -1

// bytesPerCredit makes large messages use up a task's credit sooner. Scratch
// ones count too, so that a skeleton takes turns exactly as its original does.
const bytesPerCredit = 4096

// transmit starts a message to the member of c with that rank. It returns the
// request that a rendezvous message completes, or nil if data is free for reuse.
func (t *Task) transmit(c *Comm, context int32, to, tag int, data payload.Buffer) *Request {
	e, size := t.engine, data.Size
	e.messages++
	e.bytes += float64(size)
	t.payOverhead(size)

	peer, departure := &e.ranks[c.group.worldRank(to)], t.clock
	if e.logGP == nil {
		peer.mailbox.prefetch()
	}
	if e.config.TraceLinks {
		t.noteTransfer(peer, size)
	}
	key, order := match.Key{Context: context, Source: c.rank, Tag: int32(tag)}, e.nextOrder(messageEvent, t.rank)
	if e.host.gap > 0 {
		departure = t.inject()
	}
	if e.jitter.most > 0 {
		departure = e.jitter.delay(t.rank, peer, departure)
	}
	eager := int64(size) <= e.host.eagerLimit
	if t.credit--; eager {
		t.credit -= int32(min(size/bytesPerCredit, int(e.runAhead)))
		if e.notable(peer, context, data) {
			t.sendNote(&note{key: key, site: t.site, order: order, departure: departure, size: int32(size), element: data.Type}, peer)
			return nil
		}
	}

	m := e.newMessage(peer)
	m.key, m.site, m.order, m.from, m.to, m.data = key, t.site, order, t.rank, peer, data
	m.departure, m.arrival = departure, untimed
	m.envelopeAt = departure.Add(e.network.Latency(t.rank.ID(), peer.ID()))
	var sender *Request
	if eager {
		m.moveData(m.envelopeAt)
	} else {
		sender = t.newRequest(sending, c, context, to, tag)
		sender.buffer, m.sender = data, sender
	}

	if box := &peer.mailbox; !box.takesAtOnce(context) {
		m.keepData()
		e.events.push(event{m.envelopeAt, m.order, m})
	} else if !m.offer() {
		m.keepData()
		box.keep(m)
	}
	return sender
}

// keepData copies an eager message's content, whose sender goes on.
func (m *Message) keepData() {
	if m.sender == nil && m.data.Content() != nil {
		m.storage = m.from.engine.spareStorage.Take()
		*m.storage = slices.Grow((*m.storage)[:0], m.data.Size)
		m.data = m.data.Clone(*m.storage)
	}
}

// offer shows m to the posted receives, and reports whether one took it.
func (m *Message) offer() bool {
	for {
		r := m.to.mailbox.posted.Take(m.key)
		if r == nil {
			return false
		}
		taken := r.kind != peeking
		if r.meet(m); taken {
			return true
		}
	}
}

// post matches a receive or probe with a waiting message, or else queues it.
func (t *Task) post(r *Request) {
	box := &t.rank.mailbox
	if r.key.Source == AnySource {
		t.observeArrivals()
	}
	if box.noted > 0 {
		if t.postAmongNotes(r) {
			return
		}
		t.rank.expandNotes()
	}
	var m *Message
	if r.kind == peeking {
		m = box.unexpected.Peek(r.key)
	} else {
		m = box.unexpected.Take(r.key)
	}
	if m != nil {
		r.meet(m)
	} else {
		box.posted.Add(r.key, r)
	}
}

// observeArrivals makes the rank's mailbox hold just the messages that have
// arrived by t's time, in the order in which they did.
func (t *Task) observeArrivals() {
	t.catchUp()
	e, box := t.engine, &t.rank.mailbox
	if box.ordered {
		return
	}
	box.ordered = true
	t.rank.expandNotes()
	early := box.unexpected.Drain()
	slices.SortFunc(early, func(a, b *Message) int {
		return cmp.Or(cmp.Compare(a.envelopeAt, b.envelopeAt), cmp.Compare(a.order, b.order))
	})
	for _, m := range early {
		if m.envelopeAt <= e.now || isCollective(m.key.Context) {
			box.unexpected.Add(m.key, m)
		} else {
			e.events.push(event{m.envelopeAt, m.order, m})
		}
	}
}

func (m *Message) awaits(eventOrder) bool { return true }

func (m *Message) origin() (*Rank, SiteID) { return m.from, m.site }

func (m *Message) happen() {
	if e := m.to.engine; m.to.disturb() {
		e.events.push(event{e.now, m.order, m})
		return
	}
	m.arrive()
}

// arrive is the arrival of the envelope.
func (m *Message) arrive() {
	if !m.offer() {
		m.to.mailbox.keep(m)
	}
}

// deliverTo copies the content to a receive, and completes it when the data arrives.
func (m *Message) deliverTo(r *Request) {
	if r.kind == allocating {
		r.buffer = m.data.Clone(nil)
	} else if content := m.data.Content(); content != nil {
		copy(r.buffer.Content(), content)
	}
	m.to.engine.matched++
	m.receiver = r
	if m.sender != nil {
		latency, answer := m.envelopeAt-m.departure, m.to.engine.network.Latency(m.to.ID(), m.from.ID())
		m.departure = max(m.envelopeAt, r.posted).Add(answer)
		m.moveData(m.departure.Add(latency))
	} else if m.arrival != untimed {
		m.finish()
	}
}

// moveData hands the data to the network, from when its latency is over.
func (m *Message) moveData(start Time) {
	e := m.from.engine
	if at, known := e.network.Transfer(m.from.ID(), m.to.ID(), m.data.Size, start, (*transfer)(m)); known {
		(*transfer)(m).Arrived(at)
	}
}

// deliverArrivals passes on what the network has reported, which may lie a little in the future.
func (e *engine) deliverArrivals() {
	for batch := range slices.Chunk(e.arrivals, wheel.Batch) {
		prefetchArrivals(batch)
		for _, a := range batch {
			a.Receiver.Arrived(a.At)
		}
	}
	if len(e.arrivals) <= fewArrivals {
		for id := range e.ready.All {
			e.ranks[id].main.prefetch()
		}
	}
}

// A transfer is a Message as the network sees it.
type transfer Message

// Arrived implements network.Receiver.
func (x *transfer) Arrived(at Time) {
	m := (*Message)(x)
	m.arrival = at
	if m.from.engine.config.TraceLinks {
		m.noteArrival()
	}
	if m.receiver != nil {
		m.finish()
	}
}

// finish completes both ends of a matched message whose arrival time is known.
func (m *Message) finish() {
	if m.sender != nil {
		m.sender.complete(m.departure, m.arrival)
	}
	m.receiver.complete(m.departure, max(m.arrival, m.receiver.posted))
	m.recycle()
}
