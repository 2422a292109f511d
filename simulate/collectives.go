package simulate

import (
	"github.com/goskel/skel/simulate/collective"
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

// Each collective checks its arguments, joins its meeting, gives its content, runs
// its algorithm, takes its result and leaves. Package mpi documents what they mean.

func (c *Comm) algorithms() *machine.Collective { return &c.owner.engine.config.Machine.Collective }

func elementsOf(b payload.Buffer) collective.Data { return collective.Even(b.Len(), b.Type.Size()) }

// Barrier is MPI_Barrier.
func (c *Comm) Barrier() {
	m := c.join(c.begin(trace.Barrier), terms{root: noRoot})
	collective.Barrier(c.member(), c.algorithms().Barrier)
	c.leave(m, 0, 0)
}

// Bcast is MPI_Bcast.
func (c *Comm) Bcast(buffer payload.Buffer, root int) {
	t := c.beginRooted(trace.Bcast, root)
	m := c.join(t, terms{root: root, block: buffer.Size, element: buffer.Type})
	if c.is(root) {
		m.give(0, 1, buffer.Content(), layout{})
	}
	collective.Bcast(c.member(), c.algorithms().Bcast, root, collective.Even(buffer.Size, 1))
	if c.is(root) {
		m.detach(0)
	} else if m.wanted(buffer.Content()) {
		copy(buffer.Content(), m.parts[0].data)
	}
	c.leave(m, buffer.Size, 0)
}

// Reduce is MPI_Reduce.
func (c *Comm) Reduce(send, recv payload.Buffer, op payload.Op, root int) {
	t := c.beginRooted(trace.Reduce, root)
	if c.is(root) {
		t.check(recv.CheckRoom("receive", send.Size))
	} else {
		recv = payload.Buffer{}
	}
	m := c.joinReduction(t, send, op, root, 0)
	collective.Reduce(c.member(), c.algorithms().Reduce, root, elementsOf(send))
	c.leaveReduction(m, recv, c.group.size, 0, send.Size)
}

// Allreduce is MPI_Allreduce.
func (c *Comm) Allreduce(send, recv payload.Buffer, op payload.Op) {
	t := c.begin(trace.Allreduce)
	t.check(recv.CheckRoom("receive", send.Size))
	m := c.joinReduction(t, send, op, noRoot, 0)
	collective.Allreduce(c.member(), c.algorithms().Allreduce, elementsOf(send))
	c.leaveReduction(m, recv, c.group.size, 0, send.Size)
}

// Scan is MPI_Scan.
func (c *Comm) Scan(send, recv payload.Buffer, op payload.Op) {
	t := c.begin(trace.Scan)
	t.check(recv.CheckRoom("receive", send.Size))
	m := c.joinReduction(t, send, op, noRoot, 0)
	collective.Scan(c.member(), send.Size)
	c.leaveReduction(m, recv, int(c.rank)+1, 0, send.Size)
}

// ReduceScatter is MPI_Reduce_scatter.
func (c *Comm) ReduceScatter(send, recv payload.Buffer, counts []int, op payload.Op) {
	t := c.begin(trace.ReduceScatter)
	t.check(payload.CheckPerRank("counts", counts, c.group.size))
	blocks := layout{counts: counts, elementSize: send.Type.Size()}
	offset, remaining := 0, send.Len()
	for rank, count := range counts {
		if count < 0 || count > remaining {
			t.fail(BadArgument, "reduce_scatter has count %d for rank %d, where %d of the send buffer's %d elements are left", count, rank, remaining, send.Len())
		}
		if remaining -= count; rank < int(c.rank) {
			offset += blocks.size(rank)
		}
	}
	digest, total := blocks.digest()
	own := blocks.size(int(c.rank))
	t.check(recv.CheckRoom("receive", own))
	m := c.joinReduction(t, send.Slice(0, total), op, noRoot, digest)
	collective.ReduceScatter(c.member(), c.algorithms().ReduceScatter, collective.Uneven(c.group.size, blocks.size))
	c.leaveReduction(m, recv, c.group.size, offset, own)
}

func (c *Comm) joinReduction(t *Task, send payload.Buffer, op payload.Op, root int, counts uint64) attendance {
	if !op.AppliesTo(send.Type) {
		t.fail(BadArgument, "%v with %v, which MPI does not define on %v", t.call, op, send.Type)
	}
	m := c.join(t, terms{root: root, block: send.Size, counts: counts, element: send.Type, operator: op})
	m.give(int(c.rank), c.group.size, send.Content(), layout{})
	return m
}

// leaveReduction gives recv that range of bytes of the reduction over the first ranks.
func (c *Comm) leaveReduction(m attendance, recv payload.Buffer, ranks, offset, size int) {
	if m.wanted(recv.Content()) {
		if total := m.reduce(ranks, m.op == trace.Scan); total != nil {
			copy(recv.Content(), total[offset:][:size])
		}
	}
	m.detach(int(c.rank))
	c.leave(m, size, trace.ReductionDetail(m.terms.counts, uint8(m.terms.operator)))
}

// Gather is MPI_Gather.
func (c *Comm) Gather(send, recv payload.Buffer, root int) {
	t := c.beginRooted(trace.Gather, root)
	if c.is(root) {
		send = t.ownBlock(c, send, recv, "receive")
	}
	m := c.join(t, terms{root: root, block: send.Size, element: send.Type})
	m.give(int(c.rank), c.group.size, send.Content(), layout{})
	collective.Gather(c.member(), c.algorithms().Gather, root, collective.Even(c.group.size, send.Size))
	m.detach(int(c.rank))
	if c.is(root) {
		m.gather(recv.Content(), &layout{block: send.Size})
	}
	c.leave(m, send.Size, 0)
}

// Allgather is MPI_Allgather.
func (c *Comm) Allgather(send, recv payload.Buffer) {
	t := c.begin(trace.Allgather)
	send = t.ownBlock(c, send, recv, "receive")
	m := c.join(t, terms{root: noRoot, block: send.Size, element: send.Type})
	m.give(int(c.rank), c.group.size, send.Content(), layout{})
	collective.Allgather(c.member(), c.algorithms().Allgather, collective.Even(c.group.size, send.Size))
	m.detach(int(c.rank))
	m.gather(recv.Content(), &layout{block: send.Size})
	c.leave(m, send.Size, 0)
}

// Scatter is MPI_Scatter.
func (c *Comm) Scatter(send, recv payload.Buffer, root int) {
	t := c.beginRooted(trace.Scatter, root)
	if c.is(root) {
		recv = t.ownBlock(c, recv, send, "send")
	}
	m := c.join(t, terms{root: root, block: recv.Size, element: recv.Type})
	if c.is(root) {
		m.give(0, 1, send.Content(), layout{block: recv.Size})
	}
	collective.Scatter(c.member(), c.algorithms().Scatter, root, collective.Even(c.group.size, recv.Size))
	c.leaveScatter(m, recv, 0)
}

func (c *Comm) leaveScatter(m attendance, recv payload.Buffer, detail uint64) {
	if c.is(m.terms.root) {
		m.detach(0)
	}
	m.transpose(int(c.rank), recv.Content(), &layout{block: recv.Size})
	c.leave(m, recv.Size, detail)
}

// Alltoall is MPI_Alltoall.
func (c *Comm) Alltoall(send, recv payload.Buffer) {
	t := c.begin(trace.Alltoall)
	blocks := layout{block: t.divide(c, send, "send")}
	t.check(recv.CheckRoom("receive", send.Size))
	m := c.join(t, terms{root: noRoot, block: blocks.block, element: send.Type})
	m.give(int(c.rank), c.group.size, send.Content(), blocks)
	collective.Alltoall(c.member(), c.algorithms().Alltoall, blocks.block)
	m.detach(int(c.rank))
	m.transpose(int(c.rank), recv.Content(), &blocks)
	c.leave(m, blocks.block, 0)
}

// Gatherv is MPI_Gatherv.
func (c *Comm) Gatherv(send, recv payload.Buffer, counts, offsets []int, root int) {
	t := c.beginRooted(trace.Gatherv, root)
	var blocks layout
	if c.is(root) {
		blocks = t.checkLayout(c, recv, counts, offsets, "receive")
		send = t.ownUnevenBlock(c, send, recv, &blocks)
	}
	m := c.join(t, terms{root: root, block: noBlock, element: send.Type})
	m.give(int(c.rank), c.group.size, send.Content(), layout{})
	collective.Gatherv(c.member(), root, send.Size, blocks.size)
	m.detach(int(c.rank))
	if c.is(root) {
		m.gather(recv.Content(), &blocks)
	}
	digest, _ := blocks.digest()
	c.leave(m, send.Size, digest)
}

// Allgatherv is MPI_Allgatherv.
func (c *Comm) Allgatherv(send, recv payload.Buffer, counts, offsets []int) {
	t := c.begin(trace.Allgatherv)
	blocks := t.checkLayout(c, recv, counts, offsets, "receive")
	send = t.ownUnevenBlock(c, send, recv, &blocks)
	digest, _ := blocks.digest()
	m := c.join(t, terms{root: noRoot, block: noBlock, counts: digest, element: send.Type})
	m.give(int(c.rank), c.group.size, send.Content(), layout{})
	collective.Allgather(c.member(), c.algorithms().Allgather, collective.Uneven(c.group.size, blocks.size))
	m.detach(int(c.rank))
	m.gather(recv.Content(), &blocks)
	c.leave(m, send.Size, digest)
}

// Scatterv is MPI_Scatterv.
func (c *Comm) Scatterv(send, recv payload.Buffer, counts, offsets []int, root int) {
	t := c.beginRooted(trace.Scatterv, root)
	var blocks layout
	if c.is(root) {
		blocks = t.checkLayout(c, send, counts, offsets, "send")
		recv = t.ownUnevenBlock(c, recv, send, &blocks)
	}
	m := c.join(t, terms{root: root, block: noBlock, element: recv.Type})
	if c.is(root) {
		m.give(0, 1, send.Content(), blocks)
	}
	collective.Scatterv(c.member(), root, recv.Size, blocks.size)
	digest, _ := blocks.digest()
	c.leaveScatter(m, recv, digest)
}

// Alltoallv is MPI_Alltoallv.
func (c *Comm) Alltoallv(send payload.Buffer, sendCounts, sendOffsets []int, recv payload.Buffer, recvCounts, recvOffsets []int) {
	t := c.begin(trace.Alltoallv)
	sends := t.checkLayout(c, send, sendCounts, sendOffsets, "send")
	recvs := t.checkLayout(c, recv, recvCounts, recvOffsets, "receive")
	if out, in := sendCounts[c.rank], recvCounts[c.rank]; out != in {
		t.fail(MismatchedCollective, "mismatched collective: alltoallv sends this rank itself %d elements, but expects %d", out, in)
	}
	m := c.join(t, terms{root: noRoot, block: noBlock, element: send.Type})
	m.give(int(c.rank), c.group.size, send.Content(), sends)
	collective.Alltoallv(c.member(), sends.size, recvs.size)
	m.detach(int(c.rank))
	m.transpose(int(c.rank), recv.Content(), &recvs)
	sent, total := sends.digest()
	received, _ := recvs.digest()
	c.leave(m, total, trace.AlltoallvDetail(sent, received))
}
