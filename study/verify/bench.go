package verify

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/goskel/skel/internal/launch"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/study/internal/input"
)

// A bench runs trials. It must be closed.
type bench struct {
	Options
	sides   *sides
	input   *input.Shared
	scratch string
	// ignoreSites is set where the sides have different sources.
	ignoreSites bool
	// reached marks the reference's sites that have made a call.
	reached map[trace.SiteID]bool
}

// newBench returns a bench for the sides that build makes. What build puts in scratch is removed with the bench.
func newBench(o Options, build func(scratch string) (*sides, error)) (*bench, error) {
	for _, ranks := range o.Ranks {
		if err := launch.CheckMemory(ranks, machine.Star().Network.Model, true, o.Warn); err != nil {
			return nil, err
		}
	}
	scratch, err := os.MkdirTemp("", "skel-verify-")
	if err != nil {
		return nil, err
	}
	b := &bench{Options: o, scratch: scratch, reached: map[trace.SiteID]bool{}}
	if b.sides, err = build(scratch); err == nil {
		b.input, err = input.New(o.Stdin, filepath.Join(scratch, "input"))
	}
	if err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *bench) close() {
	if b.input != nil {
		b.input.Close()
	}
	if b.sides != nil {
		b.sides.close()
	}
	os.RemoveAll(b.scratch)
}

// An outcome is how one side's run went. It must be closed.
type outcome struct {
	trace   *trace.Reader // nil if the finding cut it off
	file    string        // that holds the trace
	finding *simulate.Finding
	output  string
	took    time.Duration // on this host; 0 for a stored trace
}

func (o outcome) close() {
	if o.trace != nil {
		o.trace.Close()
	}
}

func (b *bench) traceFile(s *side) string {
	if s == &b.sides.reference {
		return filepath.Join(b.scratch, "reference.trace")
	}
	return filepath.Join(b.scratch, "candidate.trace")
}

// run runs one side, for no more simulated time than limit unless that is 0.
func (b *bench) run(ctx context.Context, t Trial, s *side, limit simulate.Time) (outcome, error) {
	stdin, err := b.input.Open()
	if err != nil {
		return outcome{}, err
	}
	defer stdin.Close()
	var output tail
	config := simulate.Config{
		Ranks: t.Ranks, Seed: t.Seed, Jitter: t.Jitter, Machine: machine.Star(), Compute: simulate.None,
		MaxTime: limit, Trace: b.traceFile(s), Args: b.Args, Skeleton: s.manifest != nil,
	}
	start := time.Now()
	result, err := s.executable.Run(ctx, launch.RunOptions{
		Config: config, Args: b.Args, Sandbox: true, Output: launch.OutputNone, Stdin: stdin, Stdout: &output, Stderr: &output,
	})
	if err != nil {
		return outcome{}, fmt.Errorf("running %s %v: %w\n%s", s.name, t, err, output.String())
	}
	o := outcome{file: config.Trace, finding: result.Finding, output: output.String(), took: time.Since(start)}
	if !result.CutOff {
		o.trace, err = trace.Open(o.file)
	}
	return o, err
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
