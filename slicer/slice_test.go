package slicer_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/internal/program"
	"github.com/goskel/skel/slicer"
)

const source = `package main

import "github.com/goskel/skel/mpi"

func main() {
	world := mpi.World()
	rows := 3 * world.Size()
	mpi.Send(world, []int{rows}, 0, 1)
	got := []int{0}
	mpi.Recv(world, got, 0, 1)
	spare, heat := rows+1, 1.0
	for range rows {
		heat *= 2
	}
	if heat > float64(spare) {
		println()
	}
	if mpi.Wtime() > 1 {
		mpi.Bcast(world, make([]float32, got[0]), 0)
	}
}
`

func TestSlice(t *testing.T) {
	file := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(file, []byte(source), 0o644))
	p, err := program.Load(t.Context(), file, program.Options{})
	require.NoError(t, err)
	defer p.Close()
	g, err := depgraph.Build(p)
	require.NoError(t, err)
	s, err := slicer.Compute(g, slicer.Options{})
	require.NoError(t, err)

	// at is the first unit of a kind on a line.
	at := func(kind outline.Kind, line int) depgraph.Node {
		for instr := range depgraph.Instructions(g.Points.Roots[len(g.Points.Roots)-1].Fn) {
			for u := g.Owner(instr); u != nil; u = u.Parent {
				if u.Kind == kind && p.Position(u.Pos()).Line == line {
					return depgraph.SourceOf(g.Points.Roots[len(g.Points.Roots)-1], u)
				}
			}
		}
		require.FailNow(t, "no such unit")
		return depgraph.Node{}
	}

	t.Run("a chain of causes crosses a message", func(t *testing.T) {
		chain := s.Chain(at(outline.Target, 7))
		assert.Equal(t, depgraph.Communicates, chain[0].Why)
		assert.True(t, slices.ContainsFunc(chain, func(step slicer.Step) bool { return step.Why == depgraph.Sends }))
	})

	t.Run("a branch on the clock is listed", func(t *testing.T) {
		branches := s.ClockBranches()
		require.Len(t, branches, 1)
		assert.Equal(t, 18, p.Position(branches[0]).Line)
	})

	t.Run("an extra that needs work leaves nothing behind", func(t *testing.T) {
		before := s.VersionOf(g.Points.Roots[len(g.Points.Roots)-1]).Size()
		assert.False(t, s.Try(s.IsWork, depgraph.Counts, at(outline.Statement, 15)))
		assert.False(t, s.Has(at(outline.Target, 11)))
		assert.Equal(t, before, s.VersionOf(g.Points.Roots[len(g.Points.Roots)-1]).Size())
	})

	t.Run("a failed attempt takes back the extras inside it", func(t *testing.T) {
		assert.False(t, s.Attempt(func() bool {
			assert.True(t, s.Try(s.IsWork, depgraph.Counts, at(outline.Target, 11)))
			return false
		}))
		assert.False(t, s.Has(at(outline.Target, 11)))
	})
}
