package verify

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/internal/manifest"
	"github.com/goskel/skel/simulate/vtime"
)

func TestARecordingDecidesTheTrials(t *testing.T) {
	assert.Equal(t, []Trial{{4, 9, 0}, {4, 9, 5 * vtime.Microsecond}, {4, 9, 200 * vtime.Microsecond}}, trials(4, &manifest.Recording{Seed: 9}))
	assert.Equal(t, []Trial{{4, 9, 0}}, trials(4, &manifest.Recording{Seed: 9, Timing: []string{"main.go:7"}}))
}
