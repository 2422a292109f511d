package simulate

import (
	"fmt"
	"slices"

	"github.com/goskel/skel/simulate/collective"
	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

// A meeting is one collective call, as all its members share it. It checks that
// they agree and passes the content between them, while package collective's
// messages decide when each may leave.
type meeting struct {
	op    trace.Op
	terms terms
	// The first member to arrive, whose terms these are.
	host *Rank
	site SiteID
	left int

	parts    []*part  // what each member gives; nil while nobody has given content
	total    []byte   // the parts reduced so far
	reduced  int      // how many ranks total covers
	prefixes [][]byte // Scan: total as it stood after each rank
	creation *founding
}

// terms are what the members of a collective must agree on.
type terms struct {
	root     int
	block    int // in bytes
	counts   uint64
	element  payload.Type
	operator payload.Op
}

const (
	noRoot  = -1
	noBlock = -1
)

// An attendance is one member's presence at a meeting.
type attendance struct {
	*meeting
	start Time
}

// join enters t into the next collective on c.
func (c *Comm) join(t *Task, own terms) attendance {
	if c.busy != nil {
		t.fail(Misuse, "%v on %s while another goroutine of this rank is in %v%s", t.call, c.group, c.busy.call, t.engine.at(c.busy.site))
	}
	g := c.group
	index := int(g.entered[c.rank] - g.finished)
	if index == len(g.meetings) {
		g.meetings = append(g.meetings, &meeting{op: t.call, terms: own, host: t.rank, site: t.site})
	}
	m := g.meetings[index]
	if m.op != t.call || m.terms != own {
		m.reportMismatch(t, g, own)
	}
	g.entered[c.rank]++
	c.busy = t
	return attendance{m, t.clock}
}

// reportMismatch fails the run, saying how the terms differ. Unlike a message's, a collective's
// bytes match no other type: the slicer relies on that to tell settings from payload.
func (m *meeting) reportMismatch(t *Task, g *group, own terms) {
	var mine, theirs string
	switch first := m.terms; {
	case m.op != t.call:
	case first.root != own.root:
		mine, theirs = fmt.Sprint(" with root ", own.root), fmt.Sprint(" with root ", first.root)
	case first.operator != own.operator:
		mine, theirs = " with "+own.operator.String(), " with "+first.operator.String()
	case first.element != own.element:
		mine, theirs = " of "+own.element.String(), " of "+first.element.String()
	case first.block != own.block:
		mine, theirs = fmt.Sprintf(" of %d bytes", own.block), fmt.Sprintf(" of %d bytes", first.block)
	case first.counts != own.counts:
		theirs = " with other counts"
	}
	t.fail(MismatchedCollective, "mismatched collective on %s: this rank calls %v%s, but rank %d calls %v%s%s",
		g, t.call, mine, m.host.id, m.op, theirs, t.engine.at(m.site))
}

// leave ends the caller's part in a collective. bytes and detail are for its row.
func (c *Comm) leave(m attendance, bytes int, detail uint64) {
	t, g := c.busy, c.group
	c.busy = nil
	if m.left++; m.left == g.size {
		g.meetings[0] = nil
		g.meetings = g.meetings[1:]
		g.finished++
	}
	if t.engine.recorder != nil {
		t.recordCollective(m, g, bytes, detail)
	}
	t.leave()
}

// absent returns the world ranks of the members that have not begun that
// collective, counting from 0.
func (g *group) absent(number int64) []int {
	var ranks []int
	for rank, entered := range g.entered {
		if entered <= number {
			ranks = append(ranks, g.worldRank(rank))
		}
	}
	slices.Sort(ranks)
	return ranks
}

// reportUnattended finds a collective that only some members called. Eager
// messages let those return, so no deadlock shows it.
func (e *engine) reportUnattended() {
	for _, g := range e.groups {
		for i, m := range g.meetings {
			if absent := g.absent(g.finished + int64(i)); len(absent) > 0 {
				e.report(e.newFinding(MismatchedCollective, m.host, e.site(m.site), fmt.Sprintf(
					"mismatched collective on %s: this rank calls %v, but %s ended without calling it", g, m.op, describeRanks(absent))))
				return
			}
		}
	}
}

// A member is a Comm as a collective algorithm sees it. Its messages have sizes but no content.
type member Comm

func (c *Comm) member() *member { return (*member)(c) }

func (m *member) Rank() int { return int(m.rank) }
func (m *member) Size() int { return m.group.size }

func (m *member) Nodes() *collective.Nodes {
	g, e := m.group, m.owner.engine
	if !g.grouped && e.config.Machine.Node.Ranks > 1 {
		g.grouped = true
		g.nodes = collective.GroupByNode(g.size, func(rank int) int { return e.ranks[g.worldRank(rank)].Node() })
	}
	return g.nodes
}

func (m *member) Send(to, bytes int) {
	m.busy.finishSend(m.busy.transmit((*Comm)(m), m.group.context+1, to, 0, payload.Buffer{Size: bytes}))
}

func (m *member) Recv(from, bytes int) { m.finish(m.post(from, bytes)) }

func (m *member) Exchange(to, sendBytes, from, recvBytes int) {
	r := m.post(from, recvBytes)
	m.Send(to, sendBytes)
	m.finish(r)
}

func (m *member) post(from, bytes int) *Request {
	r := m.busy.newRequest(receiving, (*Comm)(m), m.group.context+1, from, 0)
	r.buffer.Size = bytes
	m.busy.post(r)
	return r
}

func (m *member) finish(r *Request) {
	m.busy.await(r)
	m.busy.engine.free(r)
}
