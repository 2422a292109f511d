package calibrate

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/simulate"
)

func TestRunsOnASharedCoreAreLeftOut(t *testing.T) {
	disturbed := func(shares ...float64) (results []simulate.Result) {
		for _, share := range shares {
			results = append(results, simulate.Result{Summary: simulate.Summary{DisturbedShare: share}})
		}
		return results
	}
	assert.Equal(t, disturbed(0, 0.1), leastDisturbed(disturbed(0, 0.8, 0.1)))
	assert.Equal(t, disturbed(0.9, 1, 0.85), leastDisturbed(disturbed(0.9, 1, 0.85)), "none is better")
}
