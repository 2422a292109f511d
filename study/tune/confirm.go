package tune

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/goskel/skel/simulate/amount"
	"github.com/goskel/skel/study/batch"
	"github.com/goskel/skel/study/space"
)

const (
	// confirmed is how many of the best points are run on the original.
	confirmed = 3
	// A host's timings vary, so they are run again, for as long as that is quick.
	mostRounds, patience = 3, 30 * time.Second
)

func (r *Result) runOriginal(ctx context.Context, original *batch.Batch, log io.Writer) error {
	var points []space.Point
	for _, t := range r.trials[:min(confirmed, len(r.trials))] {
		if !t.result.Failed() {
			points = append(points, t.Point)
		}
	}
	for round, start := 0, time.Now(); round < mostRounds && time.Since(start) < patience && len(points) > 0; round++ {
		fmt.Fprintf(log, "running the best %d on the original\n", len(points))
		results, err := original.Run(ctx, points, func(int, *batch.Result, bool) {})
		if err != nil {
			return err
		}
		for i, result := range results {
			t := &r.trials[i]
			t.originals = append(t.originals, result)
			slices.SortStableFunc(t.originals, func(a, b *batch.Result) int { return cmp.Compare(timeOf(a), timeOf(b)) })
		}
	}
	return nil
}

// confirmation says what the original's runs show, in lines.
func (r *Result) confirmation() (text string) {
	timed := slices.DeleteFunc(slices.Clone(r.trials[:min(confirmed, len(r.trials))]), func(t trial) bool { return t.originals == nil || t.originals[0].Failed() })
	if len(timed) == 0 {
		return ""
	}
	slices.SortStableFunc(timed, func(a, b trial) int { return cmp.Compare(a.originals[0].Seconds, b.originals[0].Seconds) })
	best := timed[0]
	runs := amount.Count(len(best.originals), "run")
	const chance = 1.1 // between single runs
	if len(timed) > 1 && timed[1].originals[0].Seconds <= max(timeOf(best.originals[len(best.originals)-1]), chance*best.originals[0].Seconds) {
		text = fmt.Sprintf("The original's times, the least of %s on this host, are too close to tell which is fastest.\n", runs)
	} else if len(timed) > 1 {
		text = fmt.Sprintf("The original, by the least of %s on this host, is fastest at %s.\n", runs, r.space.Label(best.Indexes))
	}
	if measured, predicted := best.originals[0].Seconds, best.result.Seconds; measured > 2*predicted || predicted > 2*measured {
		text += "They are over a factor of 2 from the predictions; if the machine's nodes are like this host, use skel calibrate.\n"
	}
	return text
}
