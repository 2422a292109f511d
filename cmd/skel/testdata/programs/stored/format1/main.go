// This is a skeleton, extracted by skel. It makes the same MPI calls as its original,
// but only takes the time of the computation, and its buffers hold nothing.

// Faults is a balanced ring solver, into which -fault plants one way to lose time.
package main

import (
	"flag"

	"github.com/goskel/skel/mpi"
	"github.com/goskel/skel/mpi/skel"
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
	field, edge, ghost := skel.Buffer[float64](*cells), skel.Buffer[float64](512), skel.Buffer[float64](512)
	block, total := skel.Buffer[float64](1<<20), make([]float64, 1)
	for range 10 {
		skel.Phase("relax") //skel:phase relax
		skel.Compute(len(field)-1, skel.Cost{Ops: 9, Bytes: 8})
		skel.Phase("exchange") //skel:phase exchange
		if *fault == "late" && rank == 2 {
			skel.Compute(2*len(field), skel.Cost{Ops: 7, Bytes: 8})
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
