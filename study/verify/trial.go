package verify

import (
	"context"
	"errors"
	"fmt"

	"github.com/goskel/skel/internal/manifest"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/amount"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
	"github.com/goskel/skel/study/compare"
	"github.com/goskel/skel/study/run"
)

// A Trial is the conditions under which both sides run once.
type Trial struct {
	Ranks  int
	Seed   uint64
	Jitter simulate.Time
}

func (t Trial) String() string { return "on " + amount.Count(t.Ranks, "rank") + t.jitterText() }

func (t Trial) jitterText() string {
	if t.Jitter == 0 {
		return ""
	}
	return fmt.Sprintf(" with seed %d and messages delayed by up to %v", t.Seed, t.Jitter)
}

// trials lists what is tried at a rank count, the quiet network first. On the default
// machine the lesser jitter is a few message latencies, and the greater a few hundred.
func trials(ranks int, recording *manifest.Recording) []Trial {
	all := []Trial{
		{Ranks: ranks, Seed: run.DefaultSeed},
		{Ranks: ranks, Seed: run.DefaultSeed + 1, Jitter: 5 * vtime.Microsecond},
		{Ranks: ranks, Seed: run.DefaultSeed + 2, Jitter: 200 * vtime.Microsecond},
	}
	if recording == nil {
		return all
	}
	// With another seed, or another order where order matters, the original makes a run that was not recorded.
	for i := range all {
		all[i].Seed = recording.Seed
	}
	if len(recording.Timing) > 0 {
		return all[:1]
	}
	return all
}

// A trialResult has a gap, a failure, or neither if the sides made the same calls.
type trialResult struct {
	calls   int64 // of the reference
	gap     *Gap
	failure *Failure
}

// try runs both sides.
func (b *bench) try(ctx context.Context, t Trial) (trialResult, error) {
	reference, err := b.run(ctx, t, &b.sides.reference, 0)
	if err != nil {
		return trialResult{}, err
	}
	defer reference.close()
	if reference.finding != nil {
		return trialResult{failure: &Failure{Trial: t, Names: b.sides.names(), Finding: reference.finding, Output: reference.output}}, nil
	}
	if err := b.markReached(reference.trace); err != nil {
		return trialResult{}, err
	}
	if b.Tolerance != nil {
		return b.tryLoosely(ctx, t, reference)
	}
	return b.tryExactly(ctx, t, reference.trace)
}

// tryExactly runs a candidate that must make the same calls. A faithful one ends
// when its reference does, and a wrong one may send for ever. The limit is lifted
// if it stops one that has done nothing wrong so far.
func (b *bench) tryExactly(ctx context.Context, t Trial, reference *trace.Reader) (trialResult, error) {
	within := func(limit simulate.Time) (trialResult, error) {
		candidate, err := b.run(ctx, t, &b.sides.candidate, limit)
		if err != nil {
			return trialResult{}, err
		}
		defer candidate.close()
		return b.judge(ctx, t, reference, candidate)
	}
	end := reference.Footer.End
	result, err := within(min(end.Add(end).Add(vtime.Millisecond), vtime.Horizon))
	if f := result.failure; f != nil && f.stoppedAtLimit() && (f.Comparison.First == nil || f.Comparison.First.Lost) {
		return within(0)
	}
	return result, err
}

// tryLoosely runs a candidate that may differ, and so may rightly take any simulated time.
func (b *bench) tryLoosely(ctx context.Context, t Trial, reference outcome) (trialResult, error) {
	allowed, err := allowanceAfter(reference, *b.Tolerance)
	if err != nil {
		return trialResult{}, err
	}
	file := b.traceFile(&b.sides.candidate)
	watched, stop := allowed.enforce(ctx, file)
	candidate, err := b.run(watched, t, &b.sides.candidate, 0)
	stop()
	if overrun, is := errors.AsType[*Overrun](context.Cause(watched)); is && err != nil {
		overrun.findBusiest(file)
		return trialResult{failure: &Failure{Trial: t, Names: b.sides.names(), OfCandidate: true, Overrun: overrun}}, ctx.Err()
	}
	if err != nil {
		return trialResult{}, err
	}
	defer candidate.close()
	return b.judge(ctx, t, reference.trace, candidate)
}

// judge compares the candidate's run with the trace of a reference that ended normally.
func (b *bench) judge(ctx context.Context, t Trial, reference *trace.Reader, candidate outcome) (trialResult, error) {
	failure := &Failure{
		Trial: t, Names: b.sides.names(), OfCandidate: true,
		Finding: candidate.finding, Output: candidate.output, measuring: b.Tolerance != nil,
	}
	if candidate.trace == nil {
		return trialResult{failure: failure}, nil
	}
	runs := compare.Runs{Traces: [2]*trace.Reader{reference, candidate.trace}, Names: b.sides.names(), IgnoreSites: b.ignoreSites}
	comparison, err := runs.Compare(ctx)
	if err != nil || comparison.Same() {
		return trialResult{calls: comparison.Calls}, err
	}
	if !failure.measuring || candidate.finding != nil || comparison.First == nil {
		failure.Comparison = &comparison
		return trialResult{failure: failure}, nil
	}
	distance, err := runs.Measure(ctx)
	return trialResult{calls: distance.Sites.Total.Calls.Counts[0], gap: &Gap{t, comparison, distance}}, err
}
