// Package mpi stands in for github.com/cpmech/gosl/mpi v1.2.8.
//
// In method names, C means complex128 and I means int; otherwise elements are
// float64. A reduction combines the first len(dest) elements of orig.
package mpi

import "github.com/goskel/skel/mpi"

// The binding fixes the root, and a tag for each kind of message.
const (
	root = 0

	floatsTag    = 10000
	complexesTag = 10001
	intsTag      = 10002
	oneFloatTag  = 10003
	oneIntTag    = 10004
)

// Start initialises MPI.
func Start() { mpi.Init() }

// StartThreadSafe initialises MPI, and never fails.
func StartThreadSafe() error {
	mpi.Init()
	return nil
}

// Stop finalises MPI.
func Stop() { mpi.Finalize() }

// IsOn reports whether MPI has been initialised.
func IsOn() bool { return mpi.Initialized() }

// WorldRank returns the caller's rank among all ranks.
func WorldRank() int { return mpi.World().Rank() }

// WorldSize returns the number of ranks.
func WorldSize() int { return mpi.World().Size() }

// A Communicator is a group of ranks.
type Communicator struct{ comm *mpi.Comm }

// NewCommunicator returns the world if ranks is empty. Otherwise every rank
// must call it, and only those listed may use the result.
func NewCommunicator(ranks []int) *Communicator {
	comm := mpi.World()
	if len(ranks) > 0 {
		comm = comm.Create(ranks)
	}
	return &Communicator{comm}
}

// Rank returns the caller's rank in c.
func (c *Communicator) Rank() int { return c.comm.Rank() }

// Size returns the number of ranks in c.
func (c *Communicator) Size() int { return c.comm.Size() }

// Barrier waits for all ranks of c.
func (c *Communicator) Barrier() { c.comm.Barrier() }

// Abort ends the run.
func (c *Communicator) Abort() { c.comm.Abort(0) }

// BcastFromRoot copies rank 0's vals to every rank.
func (c *Communicator) BcastFromRoot(vals []float64) { mpi.Bcast(c.comm, vals, root) }

// BcastFromRootC copies rank 0's vals to every rank.
func (c *Communicator) BcastFromRootC(vals []complex128) { mpi.Bcast(c.comm, vals, root) }

// ReduceSum leaves the sums on rank 0.
func (c *Communicator) ReduceSum(dest, orig []float64) {
	mpi.Reduce(c.comm, orig[:len(dest)], dest, mpi.Sum, root)
}

// ReduceSumC leaves the sums on rank 0.
func (c *Communicator) ReduceSumC(dest, orig []complex128) {
	mpi.Reduce(c.comm, orig[:len(dest)], dest, mpi.Sum, root)
}

// AllReduceSum leaves the sums on every rank.
func (c *Communicator) AllReduceSum(dest, orig []float64) {
	mpi.Allreduce(c.comm, orig[:len(dest)], dest, mpi.Sum)
}

// AllReduceSumC leaves the sums on every rank.
func (c *Communicator) AllReduceSumC(dest, orig []complex128) {
	mpi.Allreduce(c.comm, orig[:len(dest)], dest, mpi.Sum)
}

// AllReduceMin leaves the minima on every rank.
func (c *Communicator) AllReduceMin(dest, orig []float64) {
	mpi.Allreduce(c.comm, orig[:len(dest)], dest, mpi.Min)
}

// AllReduceMax leaves the maxima on every rank.
func (c *Communicator) AllReduceMax(dest, orig []float64) {
	mpi.Allreduce(c.comm, orig[:len(dest)], dest, mpi.Max)
}

// AllReduceMinI leaves the minima on every rank.
func (c *Communicator) AllReduceMinI(dest, orig []int) {
	mpi.Allreduce(c.comm, orig[:len(dest)], dest, mpi.Min)
}

// AllReduceMaxI leaves the maxima on every rank.
func (c *Communicator) AllReduceMaxI(dest, orig []int) {
	mpi.Allreduce(c.comm, orig[:len(dest)], dest, mpi.Max)
}

// Send sends vals.
func (c *Communicator) Send(vals []float64, to int) { mpi.Send(c.comm, vals, to, floatsTag) }

// Recv receives what Send sent into vals.
func (c *Communicator) Recv(vals []float64, from int) { mpi.Recv(c.comm, vals, from, floatsTag) }

// SendC sends vals.
func (c *Communicator) SendC(vals []complex128, to int) { mpi.Send(c.comm, vals, to, complexesTag) }

// RecvC receives what SendC sent into vals.
func (c *Communicator) RecvC(vals []complex128, from int) { mpi.Recv(c.comm, vals, from, complexesTag) }

// SendI sends vals.
func (c *Communicator) SendI(vals []int, to int) { mpi.Send(c.comm, vals, to, intsTag) }

// RecvI receives what SendI sent into vals.
func (c *Communicator) RecvI(vals []int, from int) { mpi.Recv(c.comm, vals, from, intsTag) }

// SendOne sends one value.
func (c *Communicator) SendOne(val float64, to int) {
	mpi.Send(c.comm, []float64{val}, to, oneFloatTag)
}

// RecvOne receives what SendOne sent.
func (c *Communicator) RecvOne(from int) float64 {
	one := make([]float64, 1)
	mpi.Recv(c.comm, one, from, oneFloatTag)
	return one[0]
}

// SendOneI sends one value.
func (c *Communicator) SendOneI(val int, to int) { mpi.Send(c.comm, []int{val}, to, oneIntTag) }

// RecvOneI receives what SendOneI sent.
func (c *Communicator) RecvOneI(from int) int {
	one := make([]int, 1)
	mpi.Recv(c.comm, one, from, oneIntTag)
	return one[0]
}
