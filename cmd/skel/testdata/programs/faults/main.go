// Faults is a balanced ring solver, into which -fault plants one way to lose time.
package main

import (
	"flag"

	"github.com/goskel/skel/mpi"
)

func main() {
	fault := flag.String("fault", "", "slow, late, link, barrier or tiny")
	cells := flag.Int("cells", 200000, "cells of a rank")
	flag.Parse()
	mpi.Init()
	world := mpi.World()
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	if *fault == "slow" && rank == 3 {
		*cells *= 3
	}
	field, edge, ghost := make([]float64, *cells), make([]float64, 512), make([]float64, 512)
	block, total := make([]float64, 1<<20), make([]float64, 1)
	for range 10 {
		//skel:phase relax
		for i := 1; i < len(field); i++ {
			field[i] = 0.5*field[i] + 0.25*field[i-1] + 1
		}
		//skel:phase exchange
		if *fault == "late" && rank == 2 {
			for i := range 2 * len(field) {
				edge[0] = 0.5*edge[0] + field[i/2]
			}
		}
		if *fault == "tiny" {
			for i := range edge {
				mpi.Send(world, edge[i:i+1], right, 1)
			}
			for i := range ghost {
				mpi.Recv(world, ghost[i:i+1], left, 1)
			}
		} else {
			in := mpi.Irecv(world, ghost, left, 1)
			out := mpi.Isend(world, edge, right, 1)
			mpi.Waitall(in, out)
		}
		if *fault == "link" && rank > 0 && rank < 6 {
			mpi.Send(world, block, 0, 2)
		}
		for from := 1; *fault == "link" && rank == 0 && from < 6; from++ {
			mpi.Recv(world, block, from, 2)
		}
		mpi.Allreduce(world, field[:1], total, mpi.Sum)
		if *fault == "barrier" {
			world.Barrier()
		}
	}
	mpi.Finalize()
}
