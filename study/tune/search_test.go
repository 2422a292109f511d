package tune

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/goskel/skel/internal/seeded"
)

// searched returns the points that a search tries, in order, and the least time among them.
func searched(t require.TestingT, dimensions []dimension, budget int, seed uint64, time func([]int) float64) (tried []string, best float64) {
	best = math.Inf(1)
	require.NoError(t, minimise(dimensions, budget, seed, func(points [][]int) (times []float64, err error) {
		for _, p := range points {
			tried, times, best = append(tried, fmt.Sprint(p)), append(times, time(p)), min(best, time(p))
		}
		return times, nil
	}))
	return tried, best
}

// pipeline is like a blocked wavefront: a trade between overhead and fill, teeth where the block does
// not divide the length, a choice that shifts the trade, and a corner that fails.
func pipeline(p []int) float64 {
	block, overhead := float64(p[0]+1), []float64{9, 2, 30, 5}[p[1]]
	if p[0] > 110 && p[2] == 0 {
		return math.Inf(1)
	}
	return (math.Ceil(480/block) + 6) * (block + overhead) * []float64{1.3, 1.04, 1, 1.2, 1.5}[p[2]]
}

func TestATenthOfTheSpaceFindsNearlyTheBest(t *testing.T) {
	dimensions := []dimension{{128, true}, {4, false}, {5, false}}
	_, optimum := searched(t, dimensions, 2559, 1, pipeline)
	near := 0
	for seed := range uint64(100) {
		if _, best := searched(t, dimensions, 256, seed, pipeline); best <= 1.02*optimum {
			near++
		}
	}
	assert.GreaterOrEqual(t, near, 95)
}

func TestASearchSpendsItsBudgetOnNewPointsAndRepeats(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		dimensions, size := []dimension{{2, true}}, 2
		for _, values := range rapid.SliceOfN(rapid.IntRange(1, 7), 1, 3).Draw(t, "values") {
			dimensions, size = append(dimensions, dimension{values, values%2 == 0}), size*values
		}
		budget, seed := rapid.IntRange(1, size-1).Draw(t, "budget"), rapid.Uint64().Draw(t, "seed")
		time := func(p []int) float64 { return math.Sin(float64(7*p[0] + p[1])) }
		tried, _ := searched(t, dimensions, budget, seed, time)
		distinct := map[string]bool{}
		for _, point := range tried {
			distinct[point] = true
		}
		assert.Len(t, tried, budget)
		assert.Len(t, distinct, budget)
		again, _ := searched(t, dimensions, budget, seed, time)
		assert.Equal(t, tried, again)
	})
}
