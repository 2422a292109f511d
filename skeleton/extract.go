package skeleton

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/internal/program"
	"github.com/goskel/skel/skeleton/cost"
	"github.com/goskel/skel/skeleton/internal/draft"
	"github.com/goskel/skel/skeleton/internal/prune"
	"github.com/goskel/skel/skeleton/internal/tidy"
	"github.com/goskel/skel/skeleton/output"
	"github.com/goskel/skel/slicer"
)

// A Skeleton is an extracted program, ready for output.Write, and an account of it.
type Skeleton struct {
	Module output.Module
	Report Report
}

// Extract makes the skeleton of a program. If the program makes no MPI call, the error wraps program.ErrNoMPI.
func Extract(p *program.Program) (*Skeleton, error) {
	if p.Manifest != nil {
		return nil, fmt.Errorf("%s is a skeleton already; name the original program", p.SkeletonDir)
	}
	graph := depgraph.Build(p)
	slice := slicer.Compute(graph)
	if !slice.Communicates() {
		return nil, fmt.Errorf("%s: %w: it imports an MPI package, but main never leads to a call of it", p.Main.PkgPath, program.ErrNoMPI)
	}
	plan := cost.Place(slice)

	d, err := draft.New(graph.Sliced, p.Package(program.SkelPath).Types)
	if err != nil {
		return nil, err
	}
	if err := prune.Program(d, slice, plan); err != nil {
		return nil, err
	}
	tidy.Program(d, tidyFacts(slice))
	announce(d, p)
	files, err := finish(p, d)
	if err != nil {
		return nil, err
	}
	return &Skeleton{
		Module: output.Module{Program: p, Files: files, ClockBranches: places(p, slice.ClockBranches())},
		Report: newReport(slice, plan, files),
	}, nil
}

// announce tells the reader of the main function's file what they are looking at.
func announce(d *draft.Draft, p *program.Program) {
	for _, pkg := range d.Packages {
		for _, file := range pkg.Files {
			if main := p.Main.Types.Scope().Lookup("main").Pos(); file.Original.FileStart <= main && main <= file.Original.FileEnd {
				file.Syntax.Decs.Start.Prepend(
					"// This is a skeleton, extracted by skel. It makes the same MPI calls as its original,",
					"// but only takes the time of the computation, and its buffers hold nothing.", "\n")
			}
		}
	}
}

// place writes a position as file:line.
func place(p *program.Program, pos token.Pos) string {
	file, line := p.Origin(pos)
	return fmt.Sprintf("%s:%d", file, line)
}

func places(p *program.Program, positions []token.Pos) (list []string) {
	for _, pos := range positions {
		list = append(list, place(p, pos))
	}
	return slices.Compact(list)
}
