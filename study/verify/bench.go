package verify

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/goskel/skel/internal/launch"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
	"github.com/goskel/skel/study/compare"
)

// The sides' names in reports.
const (
	originalName = "the original"
	skeletonName = "the skeleton"
)

// A bench runs trials.
type bench struct {
	sides   *sides
	args    []string
	input   *sharedInput
	scratch string
	// reached marks the original's sites that have made a call.
	reached map[trace.SiteID]bool
}

// An outcome is how one side's run went. It must be closed.
type outcome struct {
	trace   *trace.Reader // nil if the finding cut it off
	finding *simulate.Finding
	output  string
}

func (o outcome) close() {
	if o.trace != nil {
		o.trace.Close()
	}
}

// try runs both sides. It returns the number of calls in which they agreed, or why the trial failed.
func (b *bench) try(ctx context.Context, t Trial) (int64, *Failure, error) {
	original, err := b.run(ctx, t, false, 0)
	if err != nil {
		return 0, nil, err
	}
	defer original.close()
	if original.finding != nil {
		return 0, &Failure{Trial: t, Finding: original.finding, Output: original.output}, nil
	}
	if err := b.markReached(original.trace); err != nil {
		return 0, nil, err
	}

	// A faithful skeleton ends when its original does, and a wrong one may send for
	// ever. The limit is lifted if it stops one that has done nothing wrong so far.
	end := original.trace.Footer.End
	calls, failure, err := b.trySkeleton(ctx, t, original.trace, min(end.Add(end).Add(vtime.Millisecond), vtime.Horizon))
	if failure != nil && failure.stoppedAtLimit() && (failure.Comparison.First == nil || failure.Comparison.First.Lost) {
		return b.trySkeleton(ctx, t, original.trace, 0)
	}
	return calls, failure, err
}

func (b *bench) trySkeleton(ctx context.Context, t Trial, original *trace.Reader, limit simulate.Time) (int64, *Failure, error) {
	skeleton, err := b.run(ctx, t, true, limit)
	if err != nil {
		return 0, nil, err
	}
	defer skeleton.close()
	if skeleton.trace == nil {
		return 0, &Failure{Trial: t, OfSkeleton: true, Finding: skeleton.finding, Output: skeleton.output}, nil
	}
	result, err := compare.Traces(ctx, [2]*trace.Reader{original, skeleton.trace}, [2]string{originalName, skeletonName})
	if err != nil || result.Same() {
		return result.Calls, nil, err
	}
	return 0, &Failure{Trial: t, OfSkeleton: true, Comparison: &result, Finding: skeleton.finding, Output: skeleton.output}, nil
}

func (b *bench) run(ctx context.Context, t Trial, isSkeleton bool, limit simulate.Time) (outcome, error) {
	executable, name := b.sides.original, originalName
	if isSkeleton {
		executable, name = b.sides.skeleton, skeletonName
	}
	stdin, err := b.input.open()
	if err != nil {
		return outcome{}, err
	}
	defer stdin.Close()
	var output tail
	config := simulate.Config{
		Ranks: t.Ranks, Seed: t.Seed, Jitter: t.Jitter, Machine: machine.Star(), Compute: simulate.None,
		MaxTime: limit, Trace: filepath.Join(b.scratch, name+".trace"), Skeleton: isSkeleton,
	}
	result, err := executable.Run(ctx, launch.RunOptions{
		Config: config, Args: b.args, Sandbox: true, Output: launch.OutputNone, Stdin: stdin, Stdout: &output, Stderr: &output,
	})
	if err != nil {
		return outcome{}, fmt.Errorf("running %s %v: %w\n%s", name, t, err, output.String())
	}
	if result.CutOff {
		return outcome{nil, result.Finding, output.String()}, nil
	}
	reader, err := trace.Open(config.Trace)
	return outcome{reader, result.Finding, output.String()}, err
}

// A tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	const most = 4 << 10
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(len(t.kept)-most, 0):]
	return len(p), nil
}

func (t *tail) String() string { return string(t.kept) }
