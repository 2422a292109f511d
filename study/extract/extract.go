package extract

import (
	"context"

	"github.com/goskel/skel/internal/program"
	"github.com/goskel/skel/skeleton"
	"github.com/goskel/skel/skeleton/output"
)

// Options say how to load a program and where its skeleton goes.
type Options struct {
	Load program.Options
	Dir  string
	// Force allows replacing a skeleton that was edited by hand.
	Force bool
}

// Package writes the skeleton of the main package pkg.
func Package(ctx context.Context, pkg string, o Options) (*skeleton.Report, error) {
	p, err := program.Load(ctx, pkg, o.Load)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	return Program(ctx, p, o.Dir, o.Force)
}

// Program is [Package] for a program that is already loaded.
func Program(ctx context.Context, p *program.Program, dir string, force bool) (*skeleton.Report, error) {
	if err := output.Check(dir, p, force); err != nil {
		return nil, err
	}
	s, err := slice(ctx, p)
	if err != nil {
		return nil, err
	}
	return &s.Report, output.Write(s.Module, dir, force)
}

// slice returns as soon as ctx ends. The analysis writes nothing, so it can be abandoned.
func slice(ctx context.Context, p *program.Program) (*skeleton.Skeleton, error) {
	var s *skeleton.Skeleton
	done := make(chan error, 1)
	go func() {
		var err error
		s, err = skeleton.Extract(p)
		done <- err
	}()
	select {
	case err := <-done:
		return s, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
