// Alltoall has each rank trade 8 KiB with every other, one pair after another. The ranks
// start at different times. It relies on eager sends.
package main

import (
	"time"

	mpi "github.com/sbromberger/gompi"
)

func main() {
	mpi.Start(false)
	defer mpi.Stop()
	world := mpi.NewCommunicator(nil)
	rank, size, block := world.Rank(), world.Size(), make([]byte, 8192)
	time.Sleep(time.Duration(rank * 7919 % 5003))
	for step := 1; step < size; step++ {
		world.SendBytes(block, (rank+step)%size, 0)
		world.RecvPreallocBytes(block, (rank+size-step)%size, 0)
	}
}
