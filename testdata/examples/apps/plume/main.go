// Plume follows a puff of tracer that drifts north and diffuses in a square
// basin. The ranks split into an ensemble whose members differ in wind speed;
// each member cuts the basin into slabs of rows, one per rank.
//
// The drift is explicit, and its halo exchange overlaps the interior's update.
// Diffusion is implicit along rows and then along columns, with a transpose in
// between. Both conserve the tracer, so the program reports how much was lost.
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/goskel/skel/mpi"
)

func main() {
	n := flag.Int("n", 64, "cells per side")
	steps := flag.Int("steps", 10, "time steps")
	members := flag.Int("members", 2, "ensemble members")
	every := flag.Int("every", 5, "steps between reports")
	flag.Parse()

	mpi.Init()
	defer mpi.Finalize()
	world := mpi.World()
	if *members < 1 || *every < 1 {
		log.Fatal("-members and -every must be positive")
	}
	member := world.Rank() % *members
	team := world.Split(member, world.Rank())
	if *n < team.Size() {
		log.Fatalf("%d rows cannot be split %d ways", *n, team.Size())
	}

	b := newBasin(team, *n)
	b.release()
	courant := 0.8100057 * float64(member+1) / float64(*members)
	released := b.mass()

	start := mpi.Wtime()
	for step := 1; step <= *steps; step++ {
		b.drift(courant)
		b.diffuse()
		if step%*every == 0 {
			loss := []float64{1 - b.mass()/released}
			worst := make([]float64, 1)
			mpi.Reduce(world, loss, worst, mpi.Max, 0)
			if world.Rank() == 0 {
				fmt.Printf("step %d: largest loss of tracer %.1e\n", step, worst[0])
			}
		}
	}
	world.Barrier()
	if world.Rank() == 0 {
		fmt.Printf("%d steps in %.6f s\n", *steps, mpi.Wtime()-start)
	}
}
