package verify

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/goskel/skel/internal/launch"
	"github.com/goskel/skel/internal/program"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
	"github.com/goskel/skel/study/run"
)

// Options say what to verify.
type Options struct {
	Load program.Options
	// Skeleton is the folder of the skeleton to check. If it is "", one is extracted to a temporary folder.
	Skeleton string
	Ranks    []int
	Args     []string
	// Stdin is given whole to every run. If it is nil or a terminal, they get no input.
	Stdin io.Reader
	// Warn is told, before the runs begin, what the user should know about them.
	Warn func(message string)
	// Progress is told of each rank count at which the skeleton agrees.
	Progress func(Agreement)
}

// A Trial is the conditions under which both sides run once.
type Trial struct {
	Ranks  int
	Seed   uint64
	Jitter simulate.Time
}

// trials lists what is tried at a rank count. On the default machine the lesser
// jitter is a few message latencies, and the greater a few hundred.
func trials(ranks int) []Trial {
	return []Trial{
		{Ranks: ranks, Seed: run.DefaultSeed},
		{Ranks: ranks, Seed: run.DefaultSeed + 1, Jitter: 5 * vtime.Microsecond},
		{Ranks: ranks, Seed: run.DefaultSeed + 2, Jitter: 200 * vtime.Microsecond},
	}
}

// Package verifies the main package pkg against its skeleton. If pkg is itself
// a skeleton, it is verified against the original that its manifest names. The
// first trial that fails ends the work, and is described in the report.
func Package(ctx context.Context, pkg string, o Options) (*Report, error) {
	for _, ranks := range o.Ranks {
		if err := launch.CheckMemory(ranks, machine.Star().Network.Model, true, o.Warn); err != nil {
			return nil, err
		}
	}
	scratch, err := os.MkdirTemp("", "skel-verify-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	sides, err := buildSides(ctx, pkg, o, filepath.Join(scratch, "skeleton"))
	if err != nil {
		return nil, err
	}
	defer sides.close()
	input, err := newSharedInput(o.Stdin, filepath.Join(scratch, "input"))
	if err != nil {
		return nil, err
	}
	defer input.close()

	b := &bench{sides: sides, args: o.Args, input: input, scratch: scratch, reached: map[trace.SiteID]bool{}}
	report := &Report{ClockBranches: sides.clockBranches}
	for _, ranks := range o.Ranks {
		agreement := Agreement{Ranks: ranks}
		for _, trial := range trials(ranks) {
			calls, failure, err := b.try(ctx, trial)
			if report.Failure = failure; err != nil || failure != nil {
				return report, err
			}
			agreement.Trials++
			agreement.Calls += calls
		}
		report.Calls += agreement.Calls
		o.Progress(agreement)
	}
	report.Unreached = b.unreached()
	return report, nil
}
