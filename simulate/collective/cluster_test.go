package collective

import (
	"fmt"
	"iter"
)

// A cluster runs an algorithm with no buffering at all, the hardest case for deadlock.
type cluster struct {
	nodes   *Nodes
	members []*member
	log     []message
}

// A message is logged when its two ends meet, which is in an order that respects
// cause and effect. Each end is one call of its member, and calls count from 0.
type message struct {
	from, to, bytes    int
	sendCall, recvCall int
}

type member struct {
	*cluster
	rank, calls int
	out, in     half
	yield       func(struct{}) bool
}

type half struct {
	open        bool
	peer, bytes int
}

func (m *member) Rank() int            { return m.rank }
func (m *member) Size() int            { return len(m.members) }
func (m *member) Nodes() *Nodes        { return m.nodes }
func (m *member) Send(to, bytes int)   { m.block(half{true, to, bytes}, half{}) }
func (m *member) Recv(from, bytes int) { m.block(half{}, half{true, from, bytes}) }

func (m *member) Exchange(to, sendBytes, from, recvBytes int) {
	m.block(half{true, to, sendBytes}, half{true, from, recvBytes})
}

func (m *member) block(out, in half) {
	m.out, m.in = out, in
	m.yield(struct{}{})
	m.calls++
}

// messagesOf runs an algorithm on members placed on those nodes.
func messagesOf(nodeOf []int, algorithm func(Member)) ([]message, error) {
	c := &cluster{nodes: GroupByNode(len(nodeOf), func(rank int) int { return nodeOf[rank] })}
	var resumes []func() (struct{}, bool)
	for rank := range nodeOf {
		m := &member{cluster: c, rank: rank}
		resume, _ := iter.Pull(func(yield func(struct{}) bool) {
			m.yield = yield
			algorithm(m)
		})
		c.members, resumes = append(c.members, m), append(resumes, resume)
	}
	for {
		blocked, logged := false, len(c.log)
		for rank, m := range c.members {
			if !m.out.open && !m.in.open {
				resumes[rank]()
			}
			blocked = blocked || m.out.open || m.in.open
		}
		if !blocked {
			return c.log, nil
		}
		if err := c.pairUp(); err != nil {
			return nil, err
		}
		if len(c.log) == logged {
			return nil, fmt.Errorf("deadlock after %d messages", logged)
		}
	}
}

func (c *cluster) pairUp() error {
	for _, from := range c.members {
		if to := c.members[from.out.peer]; from.out.open && to.in.open && to.in.peer == from.rank {
			if from.out.bytes != to.in.bytes {
				return fmt.Errorf("%d sends %d bytes to %d, which expects %d", from.rank, from.out.bytes, to.rank, to.in.bytes)
			}
			c.log = append(c.log, message{from.rank, to.rank, from.out.bytes, from.calls, to.calls})
			from.out.open, to.in.open = false, false
		}
	}
	return nil
}

// replay passes what each member holds along the messages. A message is packed from
// what its sender held before the call, even if the other half of an exchange came first.
func replay[T any](log []message, held []T, unpack func(m message, sender T, receiver T) (T, error)) error {
	before, lastRecv := make([]T, len(held)), make([]int, len(held))
	for _, m := range log {
		sender := held[m.from]
		if lastRecv[m.from] == m.sendCall+1 {
			sender = before[m.from]
		}
		after, err := unpack(m, sender, held[m.to])
		if err != nil {
			return fmt.Errorf("message %+v: %w", m, err)
		}
		before[m.to], held[m.to], lastRecv[m.to] = held[m.to], after, m.recvCall+1
	}
	return nil
}
