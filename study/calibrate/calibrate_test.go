package calibrate

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/simulate"
)

func TestRunsOnASharedCoreAreLeftOut(t *testing.T) {
	took := func(seconds, disturbed float64) simulate.Result {
		return simulate.Result{Summary: simulate.Summary{ComputeSeconds: seconds, DisturbedShare: disturbed}}
	}
	type runs = []simulate.Result
	assert.Equal(t, runs{took(1, 0), took(1.1, 0.1)}, leastDisturbed(runs{took(1, 0), took(1.8, 0.8), took(1.1, 0.1)}))
	assert.Len(t, leastDisturbed(runs{took(1.9, 0.9), took(2, 1), took(1.8, 0.85)}), 3, "none is much better")
	assert.Len(t, leastDisturbed(runs{took(2, 0), took(1.3, 0.3)}), 2, "the first never saw a free core")
}
