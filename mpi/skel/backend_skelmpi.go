//go:build skelmpi

package skel

import (
	"github.com/goskel/skel/mpi/native"
	"github.com/goskel/skel/simulate/roofline"
)

// This file takes the place of backend.go, for a run on a real MPI library.

func spend(w roofline.Work)                               { native.Spend(w) }
func beginPhase(name string)                              { native.BeginPhase(name) }
func sharedRandom(stream string, draw uint64) float64     { return native.SharedRandom(stream, draw) }
func visit(region string) (before uint64, rank, size int) { return native.Visit(region) }
func replay(place string) int64                           { return native.Replay(place) }
