package maxmin

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/goskel/skel/internal/seeded"
	"github.com/goskel/skel/simulate/vtime"
)

type testFlow struct {
	route []int
	bytes float64
	start vtime.Time
	end   vtime.Time // 0 until it has arrived
}

func (f *testFlow) Arrived(at vtime.Time) { f.end = at }

// fairRates is textbook progressive filling, in bytes a picosecond.
func fairRates(bandwidths []float64, flows []*testFlow) []float64 {
	rates := make([]float64, len(flows))
	for {
		used, sharers := make([]float64, len(bandwidths)), make([]float64, len(bandwidths))
		for i, f := range flows {
			for _, l := range f.route {
				if used[l] += rates[i]; rates[i] == 0 {
					sharers[l]++
				}
			}
		}
		bottleneck, level := -1, math.Inf(1)
		for l, bandwidth := range bandwidths {
			if share := (bandwidth/1e12 - used[l]) / sharers[l]; sharers[l] > 0 && share < level {
				bottleneck, level = l, share
			}
		}
		if bottleneck < 0 {
			return rates
		}
		for i, f := range flows {
			for _, l := range f.route {
				if l == bottleneck && rates[i] == 0 {
					rates[i] = level
				}
			}
		}
	}
}

// traffic draws links and flows. Few distinct values make ties, and a hub that
// most routes cross makes cold bundles.
func traffic(seed uint64) (bandwidths []float64, flows []*testFlow) {
	random := rand.New(rand.NewPCG(seed, 0))
	variety := func() int { return []int{1, 2, 3, 1000}[random.IntN(4)] }
	speeds, sizes, starts := variety(), variety(), variety()
	hubs, longest, spread := random.IntN(3), 1+random.IntN(5), 1<<random.IntN(30)
	for range 1 + random.IntN(60) {
		bandwidths = append(bandwidths, 1e9*float64(1+random.IntN(speeds)))
	}
	for range 1 + random.IntN(80) {
		route := random.Perm(len(bandwidths))
		route = route[:min(len(route), 1+random.IntN(longest))]
		if hub := random.IntN(max(hubs, 1)); hubs > 0 && hub < len(bandwidths) && !slices.Contains(route, hub) && random.IntN(8) > 0 {
			route = append(route, hub)
		}
		flows = append(flows, &testFlow{
			route: route,
			bytes: 1e6 * float64(1+random.IntN(sizes)) / float64(sizes),
			start: vtime.Time(random.IntN(starts) * spread),
		})
	}
	return bandwidths, flows
}

// checkAgainstScratch follows a system through its events. Between them it moves
// each flow at the rate that a solve from scratch gives, and requires the flow to
// end within a picosecond of when that has moved all its bytes.
func checkAgainstScratch(t *rapid.T, patience int) {
	bandwidths, flows := traffic(rapid.Uint64().Draw(t, "seed"))
	s := New()
	s.patience = patience
	links := make([]*Link, len(bandwidths))
	for i, bandwidth := range bandwidths {
		links[i] = NewLink(bandwidth)
	}
	left := map[*testFlow]float64{}
	for _, f := range flows {
		var route []*Link
		for _, l := range f.route {
			route = append(route, links[l])
		}
		s.Add(route, f.bytes, f.start, f)
		left[f] = f.bytes
	}
	for s.Next() != vtime.Never {
		var moving []*testFlow
		for _, f := range flows {
			if f.start <= s.now && f.start < s.Next() && f.end == 0 {
				moving = append(moving, f)
			}
		}
		span := float64(s.Next() - s.now)
		for _, a := range s.Advance(nil) {
			a.Receiver.Arrived(a.At)
		}
		for i, rate := range fairRates(bandwidths, moving) {
			f := moving[i]
			left[f] -= rate * span
			if slack := rate + 1e-8*f.bytes; left[f] < -slack || f.end != 0 && left[f] > slack {
				t.Fatalf("at %v, flow %+v has %g bytes left", s.now, f, left[f])
			}
		}
	}
	for _, f := range flows {
		require.NotZero(t, f.end)
	}
	for _, l := range links {
		require.Equal(t, []int{0, 0, 0, 0}, []int{int(l.flows), len(l.own), len(l.guests), len(l.visits)})
	}
}

func TestLocalMethodMatchesASolveFromScratch(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) { checkAgainstScratch(t, math.MaxInt16) })
}

func TestFallbackMatchesASolveFromScratch(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) { checkAgainstScratch(t, rapid.IntRange(0, 1).Draw(t, "patience")) })
}

func TestLevelOfManySendersTouchesFewLinks(t *testing.T) {
	const senders = 1000
	s, core, sink := New(), NewLink(1e9), NewLink(1e9)
	for i := range senders {
		s.Add([]*Link{NewLink(1e9), core, sink}, 1e6, vtime.Time(i), new(testFlow))
	}
	for range senders {
		s.Advance(nil)
	}
	require.Equal(t, senders, len(core.own)+len(sink.own))
	require.LessOrEqual(t, int(core.hot+sink.hot), 2)
}

func TestFlowBeyondTheRangeOfTimeIsStillDue(t *testing.T) {
	s := New()
	s.Add([]*Link{NewLink(1e-3)}, 1e12, 0, new(testFlow))
	s.Advance(nil)
	require.Equal(t, vtime.Never-1, s.Next())
}
