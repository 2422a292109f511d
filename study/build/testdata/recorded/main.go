// Recorded iterates until its data converge, so only a recording rids its skeleton of them.
package main

import (
	"math"

	"github.com/goskel/skel/mpi"
)

func main() {
	mpi.Init()
	defer mpi.Finalize()
	world := mpi.World()
	x := []float64{float64(100 * (world.Rank() + 1))}
	//skel:phase solve
	for worst := []float64{2}; worst[0] > 1.01; {
		x[0] = math.Sqrt(x[0])
		mpi.Allreduce(world, x, worst, mpi.Max)
	}
}
