//go:build skelmpi

package native

import (
	"math"

	"github.com/goskel/skel/mpi/native/internal/libmpi"
	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

const noRoot = -1

func (c *Comm) beginRooted(op trace.Op, root int) call {
	k := c.begin(op)
	k.checkRank(c, "rooted at", root)
	return k
}

// exchange makes a collective call with those buffers, which may overlap.
func (k call) exchange(c *Comm, how libmpi.Call, send, recv payload.Buffer) {
	room := borrow(recv)
	how.Comm, how.Element, how.Recv = c.handle, max(send.Type, recv.Type), room.memory // One buffer may be the zero value.
	if !how.InPlace {
		how.Send = outgoing(apart(send, recv))
	}
	k.must(how.Do())
	room.giveBack()
}

// showCollective adds a row, if there is a trace.
func (k call) showCollective(c *Comm, root, bytes int, detail uint64) {
	if k.traced() {
		row := k.row()
		row.Comm, row.Bytes, row.Detail = c.id, int64(bytes), detail
		if root != noRoot {
			row.Peer = c.envelope(root, 0, 0).Peer
		}
		k.add(row)
	}
}

// Barrier is MPI_Barrier.
func (c *Comm) Barrier() {
	k := c.begin(trace.Barrier)
	k.must((&libmpi.Call{Function: libmpi.Barrier, Comm: c.handle}).Do())
	k.showCollective(c, noRoot, 0, 0)
}

// Bcast is MPI_Bcast.
func (c *Comm) Bcast(buffer payload.Buffer, root int) {
	k := c.beginRooted(trace.Bcast, root)
	k.exchange(c, libmpi.Call{Function: libmpi.Bcast, RecvCount: buffer.Len(), Root: root}, payload.Buffer{}, buffer)
	k.showCollective(c, root, buffer.Size, 0)
}

// Reduce is MPI_Reduce.
func (c *Comm) Reduce(send, recv payload.Buffer, op payload.Op, root int) {
	c.reduce(c.beginRooted(trace.Reduce, root), libmpi.Reduce, send, recv, op, root)
}

// Allreduce is MPI_Allreduce.
func (c *Comm) Allreduce(send, recv payload.Buffer, op payload.Op) {
	c.reduce(c.begin(trace.Allreduce), libmpi.Allreduce, send, recv, op, noRoot)
}

// Scan is MPI_Scan.
func (c *Comm) Scan(send, recv payload.Buffer, op payload.Op) {
	c.reduce(c.begin(trace.Scan), libmpi.Scan, send, recv, op, noRoot)
}

func (c *Comm) reduce(k call, function libmpi.Function, send, recv payload.Buffer, op payload.Op, root int) {
	k.checkOperator(op, send.Type)
	how := libmpi.Call{Function: function, Reduction: op, Root: root}
	receives := root == noRoot || root == c.rank
	if receives {
		recv = k.leading("receive", recv, send.Size)
		// MPICH 4.0 crashes on a reduction in place to a root other than 0.
		if how.InPlace = payload.Overlap(send, recv) && payload.Same(send, recv) && root <= 0; !how.InPlace {
			send = apart(send, recv)
		}
	}
	// MPI's operators do not apply to derived types, so a count that is too large takes several calls.
	for done, width := 0, send.Type.Size(); ; {
		how.SendCount = min(send.Len()-done, math.MaxInt32)
		var into payload.Buffer
		if receives {
			into = recv.Slice(done*width, how.SendCount*width)
		}
		k.exchange(c, how, send.Slice(done*width, how.SendCount*width), into)
		if done += how.SendCount; done == send.Len() {
			break
		}
	}
	k.showCollective(c, root, send.Size, trace.ReductionDetail(0, uint8(op)))
}

func (k call) checkOperator(op payload.Op, element payload.Type) {
	if !op.AppliesTo(element) {
		fail("%v with %v, which MPI does not define on %v", k.op, op, element)
	}
}

// ReduceScatter is MPI_Reduce_scatter.
func (c *Comm) ReduceScatter(send, recv payload.Buffer, counts []int, op payload.Op) {
	k := c.begin(trace.ReduceScatter)
	k.checkOperator(op, send.Type)
	table, width := k.appendCounts(nil, c, counts), send.Type.Size()
	send, recv = k.leading("send", send, sum(counts)*width), k.leading("receive", recv, counts[c.rank]*width)
	k.exchange(c, libmpi.Call{Function: libmpi.ReduceScatter, Reduction: op, Table: table}, send, recv)
	k.showCollective(c, noRoot, recv.Size, trace.ReductionDetail(k.countsDetail(counts, send.Type), uint8(op)))
}

// Gather is MPI_Gather.
func (c *Comm) Gather(send, recv payload.Buffer, root int) {
	k := c.beginRooted(trace.Gather, root)
	var all payload.Buffer
	if c.rank == root {
		send, all = k.evenBlocks(c, send, recv, "receive")
	}
	k.exchange(c, libmpi.Call{Function: libmpi.Gather, SendCount: send.Len(), RecvCount: send.Len(), Root: root}, send, all)
	k.showCollective(c, root, send.Size, 0)
}

// Allgather is MPI_Allgather.
func (c *Comm) Allgather(send, recv payload.Buffer) {
	k := c.begin(trace.Allgather)
	send, recv = k.evenBlocks(c, send, recv, "receive")
	k.exchange(c, libmpi.Call{Function: libmpi.Allgather, SendCount: send.Len(), RecvCount: send.Len()}, send, recv)
	k.showCollective(c, noRoot, send.Size, 0)
}

// Scatter is MPI_Scatter.
func (c *Comm) Scatter(send, recv payload.Buffer, root int) {
	k := c.beginRooted(trace.Scatter, root)
	var all payload.Buffer
	if c.rank == root {
		recv, all = k.evenBlocks(c, recv, send, "send")
	}
	k.scatter(c, libmpi.Call{Function: libmpi.Scatter, SendCount: recv.Len(), RecvCount: recv.Len(), Root: root}, all, recv)
	k.showCollective(c, root, recv.Size, 0)
}

// scatter is exchange, but where the buffers overlap it copies the small one.
func (k call) scatter(c *Comm, how libmpi.Call, all, own payload.Buffer) {
	into := apart(own, all)
	k.exchange(c, how, all, into)
	if into != own {
		copy(own.Content(), into.Content())
	}
}

// Alltoall is MPI_Alltoall.
func (c *Comm) Alltoall(send, recv payload.Buffer) {
	k := c.begin(trace.Alltoall)
	block := k.share(c, send, "send")
	count := block / send.Type.Size()
	k.exchange(c, libmpi.Call{Function: libmpi.Alltoall, SendCount: count, RecvCount: count}, send, k.leading("receive", recv, send.Size))
	k.showCollective(c, noRoot, block, 0)
}

// Gatherv is MPI_Gatherv.
func (c *Comm) Gatherv(send, recv payload.Buffer, counts, offsets []int, root int) {
	k, how := c.beginRooted(trace.Gatherv, root), libmpi.Call{Function: libmpi.Gatherv, Root: root}
	if c.rank == root {
		how.Table, how.ListLength = k.appendLayout(nil, c, recv, counts, offsets, "receive"), c.size
		send = k.unevenBlock(c, send, recv, counts, offsets)
	} else {
		recv, counts = payload.Buffer{}, nil
	}
	how.SendCount = send.Len()
	k.exchange(c, how, send, recv)
	k.showCollective(c, root, send.Size, k.countsDetail(counts, send.Type))
}

// Allgatherv is MPI_Allgatherv.
func (c *Comm) Allgatherv(send, recv payload.Buffer, counts, offsets []int) {
	k := c.begin(trace.Allgatherv)
	table := k.appendLayout(nil, c, recv, counts, offsets, "receive")
	send = k.unevenBlock(c, send, recv, counts, offsets)
	k.exchange(c, libmpi.Call{Function: libmpi.Allgatherv, SendCount: send.Len(), Table: table, ListLength: c.size}, send, recv)
	k.showCollective(c, noRoot, send.Size, k.countsDetail(counts, send.Type))
}

// Scatterv is MPI_Scatterv.
func (c *Comm) Scatterv(send, recv payload.Buffer, counts, offsets []int, root int) {
	k, how := c.beginRooted(trace.Scatterv, root), libmpi.Call{Function: libmpi.Scatterv, Root: root}
	if c.rank == root {
		how.Table, how.ListLength = k.appendLayout(nil, c, send, counts, offsets, "send"), c.size
		recv = k.unevenBlock(c, recv, send, counts, offsets)
	} else {
		send, counts = payload.Buffer{}, nil
	}
	how.RecvCount = recv.Len()
	k.scatter(c, how, send, recv)
	k.showCollective(c, root, recv.Size, k.countsDetail(counts, recv.Type))
}

// Alltoallv is MPI_Alltoallv.
func (c *Comm) Alltoallv(send payload.Buffer, sendCounts, sendOffsets []int, recv payload.Buffer, recvCounts, recvOffsets []int) {
	k := c.begin(trace.Alltoallv)
	table := k.appendLayout(make([]int32, 0, 4*c.size), c, send, sendCounts, sendOffsets, "send")
	table = k.appendLayout(table, c, recv, recvCounts, recvOffsets, "receive")
	k.exchange(c, libmpi.Call{Function: libmpi.Alltoallv, Table: table, ListLength: c.size}, send, recv)
	detail := trace.AlltoallvDetail(k.countsDetail(sendCounts, send.Type), k.countsDetail(recvCounts, recv.Type))
	k.showCollective(c, noRoot, sum(sendCounts)*send.Type.Size(), detail)
}
