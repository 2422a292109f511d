// Ring passes a header and a block of numbers to the next rank, lap after lap.
package main

import (
	"flag"
	"fmt"
	"math"

	"github.com/goskel/skel/mpi"
)

func main() {
	laps := flag.Int("laps", 3, "times round the ring")
	flag.Parse()
	mpi.Init()
	defer mpi.Finalize()
	world := mpi.World()
	rank, size := world.Rank(), world.Size()
	next, previous := (rank+1)%size, (rank+size-1)%size

	header, block := make([]int32, 2), make([]float64, 16)
	for lap := 0; lap < *laps; lap++ {
		for i := range block {
			block[i] += math.Sqrt(1.6180339 * float64(i))
		}
		mpi.Send(world, header, next, 1)
		mpi.Send(world, block, next, 2)
		mpi.Recv(world, header, previous, 1)
		mpi.Recv(world, block, previous, 2)
	}
	if size > 100 {
		world.Barrier()
	}
	fmt.Println("rank", rank, "has", block[1])
}
