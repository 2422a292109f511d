package mpi_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/mpi"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
)

// The meaning of each call is tested in package simulate, through this API.

func TestWithoutTheSimulatorCallsSayWhatToDo(t *testing.T) {
	assert.False(t, mpi.Initialized())
	defer func() { assert.Contains(t, recover(), "skel run") }()
	mpi.Init()
}

func Example() {
	main := func() {
		mpi.Init()
		defer mpi.Finalize()
		world := mpi.World()
		rank, size := world.Rank(), world.Size()

		left := make([]int, 1)
		mpi.Waitall(
			mpi.Irecv(world, left, (rank+size-1)%size, 0),
			mpi.Isend(world, []int{rank * rank}, (rank+1)%size, 0))
		mpi.Allreduce(world, left, left, mpi.Sum)
		if rank == 0 {
			fmt.Println(left[0])
		}
	}
	// "skel run . -n 4" does this.
	simulate.Run(simulate.Config{Ranks: 4, Machine: machine.Star(), Compute: simulate.None}, nil, main, simulate.Hooks{})
	// Output: 14
}
