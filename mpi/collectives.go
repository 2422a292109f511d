package mpi

import "github.com/goskel/skel/simulate/payload"

// Every rank of a communicator must make the same collective calls in the same
// order, with the same root, operator and block size.

// Barrier returns once every rank of c has called it.
func (c *Comm) Barrier() { c.backend().Barrier() }

// Bcast copies the root's buf into every other rank's, which must be as long.
func Bcast[T Elem](c *Comm, buf []T, root int) { c.backend().Bcast(payload.Of(buf), root) }

// Reduce combines all ranks' send, element by element, into the root's recv.
// The other ranks' recv is ignored.
func Reduce[T Elem](c *Comm, send, recv []T, op Op, root int) {
	c.backend().Reduce(operand(op, send), operand(op, recv), op.operator(), root)
}

// Allreduce is like Reduce, with the result on every rank.
func Allreduce[T Elem](c *Comm, send, recv []T, op Op) {
	c.backend().Allreduce(operand(op, send), operand(op, recv), op.operator())
}

// Scan gives rank i the reduction over ranks 0 to i.
func Scan[T Elem](c *Comm, send, recv []T, op Op) {
	c.backend().Scan(operand(op, send), operand(op, recv), op.operator())
}

// ReduceScatter reduces send, and deals the result out in rank order: counts[i]
// elements to the start of rank i's recv.
func ReduceScatter[T Elem](c *Comm, send, recv []T, counts []int, op Op) {
	c.backend().ReduceScatter(operand(op, send), operand(op, recv), counts, op.operator())
}

// Gather puts each rank's send into the root's recv, in rank order. The other
// ranks' recv is ignored. Only the root can work in place, with its own block
// already in position.
func Gather[T Elem](c *Comm, send, recv []T, root int) {
	c.backend().Gather(payload.Of(send), payload.Of(recv), root)
}

// Scatter is the reverse of Gather: each rank's recv gets its block of the root's send.
func Scatter[T Elem](c *Comm, send, recv []T, root int) {
	c.backend().Scatter(payload.Of(send), payload.Of(recv), root)
}

// Allgather is like Gather, with every rank as a root.
func Allgather[T Elem](c *Comm, send, recv []T) {
	c.backend().Allgather(payload.Of(send), payload.Of(recv))
}

// Alltoall divides send into equal blocks, one for each rank. Block j of rank i
// becomes block i of rank j's recv.
func Alltoall[T Elem](c *Comm, send, recv []T) {
	c.backend().Alltoall(payload.Of(send), payload.Of(recv))
}

// Gatherv is Gather for blocks of any sizes: rank i sends counts[i] elements, which
// go to recv[offsets[i]:]. Only the root's counts and offsets are used.
func Gatherv[T Elem](c *Comm, send, recv []T, counts, offsets []int, root int) {
	c.backend().Gatherv(payload.Of(send), payload.Of(recv), counts, offsets, root)
}

// Scatterv is the reverse of Gatherv. Rank i's recv must have just counts[i] elements.
func Scatterv[T Elem](c *Comm, send, recv []T, counts, offsets []int, root int) {
	c.backend().Scatterv(payload.Of(send), payload.Of(recv), counts, offsets, root)
}

// Allgatherv is like Gatherv, with every rank as a root. All must pass the same counts.
func Allgatherv[T Elem](c *Comm, send, recv []T, counts, offsets []int) {
	c.backend().Allgatherv(payload.Of(send), payload.Of(recv), counts, offsets)
}

// Alltoallv is Alltoall for blocks of any sizes and positions. Rank i's
// sendCounts[j] must equal rank j's recvCounts[i].
func Alltoallv[T Elem](c *Comm, send []T, sendCounts, sendOffsets []int, recv []T, recvCounts, recvOffsets []int) {
	c.backend().Alltoallv(payload.Of(send), sendCounts, sendOffsets, payload.Of(recv), recvCounts, recvOffsets)
}
