package sensitivity

import (
	"context"
	"math"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
	"github.com/goskel/skel/study/batch"
	"github.com/goskel/skel/study/space"
)

const bearable = 0.05

func bearableLatency(ctx context.Context, b *batch.Batch, p space.Point, base *batch.Result) (*float64, error) {
	if base.Messages == 0 || base.Seconds == 0 || p.Machine.Nodes(p.Ranks) == 1 {
		return nil, nil
	}
	if p.Machine.Node.NICLatency == machine.AutoLatency {
		p.Machine.Node.NICLatency = p.Machine.Network.Latency
	}
	loss := func(added float64) (float64, error) {
		slower := p
		slower.Machine.Node.NICLatency += vtime.FromSeconds(added / 2) // A route has a NIC at each end.
		results, err := runAll(ctx, b, slower)
		if err != nil {
			return 0, err
		}
		return results[0].Seconds/base.Seconds - 1, nil
	}
	// The guess is right if a rank waits for each of its messages in turn.
	return solve(loss, bearable*base.Seconds/max(float64(base.Messages)/float64(p.Ranks), 1), 2*base.Seconds)
}

// solve finds where a rising loss is bearable, below a limit. Run time is piecewise linear in latency, so
// the secant method hits it once both ends are on one piece. Bisection takes over where that stalls.
func solve(loss func(added float64) (float64, error), guess, limit float64) (*float64, error) {
	const precision, mostRuns = 0.005, 30
	type sample struct{ added, loss float64 }
	low, high := sample{}, sample{added: math.Inf(1)}
	for runs := range mostRuns {
		lost, err := loss(guess)
		if err != nil || math.Abs(lost-bearable) <= precision*bearable {
			return &guess, err
		} else if lost > bearable {
			high = sample{guess, lost}
		} else if low = (sample{guess, lost}); guess >= limit {
			return nil, nil
		}
		switch {
		case math.IsInf(high.added, 1):
			guess = min(guess*bearable/max(lost, bearable/32), limit)
			if runs > 1 {
				guess = min(max(guess, 1.5*low.added), limit)
			}
		case high.added-low.added <= precision*high.added:
			return &high.added, nil
		case runs%3 == 2:
			guess = (low.added + high.added) / 2
		default:
			guess = low.added + (high.added-low.added)*(bearable-low.loss)/(high.loss-low.loss)
		}
	}
	return &guess, nil
}
