package export

import (
	"context"
	"slices"

	"github.com/goskel/skel/simulate/collective"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/study/internal/calls"
)

// groups is what it takes to run a trace's collectives again as messages.
type groups struct {
	members map[int64][]int32
	nodes   map[int64]*collective.Nodes
	// blocks holds each member's bytes in the uneven collectives of a communicator, by their order.
	blocks map[[2]int64][]int
	visits map[int64]int64 // the present rank's uneven collectives so far
}

func isUneven(op trace.Op) bool {
	return op == trace.Gatherv || op == trace.Scatterv || op == trace.Allgatherv || op == trace.Alltoallv || op == trace.ReduceScatter
}

func readGroups(ctx context.Context, t *trace.Reader, nodeOf []int32) (*groups, error) {
	members, err := calls.Members(ctx, t)
	g := &groups{members: members, nodes: map[int64]*collective.Nodes{}, blocks: map[[2]int64][]int{}, visits: map[int64]int64{}}
	for comm, ranks := range members {
		g.nodes[comm] = collective.GroupByNode(len(ranks), func(member int) int { return int(nodeOf[ranks[member]]) })
	}
	for rank := 0; rank < t.Header.Ranks && err == nil; rank++ {
		clear(g.visits)
		err = walk(ctx, t, rank, func(c *calls.Call) {
			if isUneven(c.Op) && c.Comm != trace.None {
				g.nextBlocks(c.Comm)[g.index(c.Comm, rank)] = int(c.Bytes)
			}
		})
	}
	return g, err
}

func (g *groups) nextBlocks(comm int64) []int {
	key := [2]int64{comm, g.visits[comm]}
	if g.visits[comm]++; g.blocks[key] == nil {
		g.blocks[key] = make([]int, len(g.members[comm]))
	}
	return g.blocks[key]
}

// index returns a world rank's place among a communicator's members, or 0 if it has none.
func (g *groups) index(comm int64, rank int) int {
	if i, found := slices.BinarySearch(g.members[comm], int32(rank)); found {
		return i
	}
	return 0
}

// collective leaves the world's regular collectives to SimGrid's own algorithms.
func (w *replayWriter) collective(row *trace.Row) {
	switch op, bytes := row.Op, w.count(row.Bytes); {
	case row.Comm == trace.None:
	case row.Comm != 0:
		w.asMessages(row)
	case op == trace.Barrier:
		w.action("barrier")
	case op == trace.Bcast:
		w.action("bcast %d %d", bytes, row.Peer)
	case op == trace.Reduce:
		w.action("reduce %d 0 %d", bytes, row.Peer)
	case op == trace.Allreduce:
		w.action("allreduce %d 0", bytes)
	case op == trace.Alltoall, op == trace.Allgather:
		w.action("%v %d %[2]d", op, bytes)
	case op == trace.Gather, op == trace.Scatter:
		w.action("%v %d %[2]d %d", op, bytes, row.Peer)
	default:
		w.asMessages(row)
	}
}

func (w *replayWriter) asMessages(row *trace.Row) {
	m, choice := replayMember{w, row.Comm}, &w.machine.Collective
	root, bytes := w.groups.index(row.Comm, row.Peer), int(max(row.Bytes, 0))
	vector, blocks := collective.Even(bytes, 1), collective.Even(m.Size(), bytes)
	var sizes collective.Sizes
	if isUneven(row.Op) {
		all := w.groups.nextBlocks(row.Comm)
		sizes = func(member int) int { return max(all[member], 0) }
		blocks = collective.Uneven(m.Size(), sizes)
	}
	switch row.Op {
	case trace.Barrier:
		collective.Barrier(m, choice.Barrier)
	case trace.Bcast:
		collective.Bcast(m, choice.Bcast, root, vector)
	case trace.Reduce:
		collective.Reduce(m, choice.Reduce, root, vector)
	case trace.Allreduce:
		collective.Allreduce(m, choice.Allreduce, vector)
	case trace.Scan:
		collective.Scan(m, bytes)
	case trace.ReduceScatter:
		collective.ReduceScatter(m, choice.ReduceScatter, blocks)
	case trace.Gather:
		collective.Gather(m, choice.Gather, root, blocks)
	case trace.Gatherv:
		collective.Gatherv(m, root, bytes, sizes)
	case trace.Scatter:
		collective.Scatter(m, choice.Scatter, root, blocks)
	case trace.Scatterv:
		collective.Scatterv(m, root, bytes, sizes)
	case trace.Allgather, trace.Allgatherv:
		collective.Allgather(m, choice.Allgather, blocks)
	case trace.Alltoall:
		collective.Alltoall(m, choice.Alltoall, bytes)
	case trace.Alltoallv:
		w.evened = true
		collective.Alltoallv(m, func(int) int { return bytes / m.Size() }, func(member int) int { return sizes(member) / m.Size() })
	default: // A new communicator's members agree on a few bytes.
		collective.Allreduce(m, collective.Auto, collective.Even(1, 4))
	}
}

// A replayMember writes down the messages of a collective's algorithm.
type replayMember struct {
	*replayWriter
	comm int64
}

func (m replayMember) Rank() int                { return m.groups.index(m.comm, m.rank) }
func (m replayMember) Size() int                { return len(m.groups.members[m.comm]) }
func (m replayMember) Nodes() *collective.Nodes { return m.groups.nodes[m.comm] }
func (m replayMember) Send(to, bytes int)       { m.start(m.end(to, bytes, false)) }
func (m replayMember) Recv(from, bytes int)     { m.start(m.end(from, bytes, true)) }

func (m replayMember) Exchange(to, sendBytes, from, recvBytes int) {
	m.exchange(m.end(to, sendBytes, false), m.end(from, recvBytes, true))
}

func (m replayMember) end(peer, bytes int, receives bool) calls.End {
	return calls.End{Receives: receives, Blocking: true, Peer: int(m.groups.members[m.comm][peer]), Tag: trace.None, Comm: m.comm, Bytes: int64(bytes)}
}
