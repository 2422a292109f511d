package vtime

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestConversionsSaturate(t *testing.T) {
	assert.Equal(t, 1500*Nanosecond, FromSeconds(1.5e-6))
	assert.Equal(t, 3*Millisecond, FromDuration(3*time.Millisecond))
	assert.Equal(t, 3*time.Millisecond, (3*Millisecond + 999).Duration())
	for _, huge := range []Time{FromSeconds(1e30), FromSeconds(math.Inf(1)), FromDuration(math.MaxInt64), Horizon.Add(Horizon), Never.Add(Never)} {
		assert.Equal(t, Never, huge)
	}
	for _, nothing := range []Time{FromSeconds(-1), FromSeconds(math.NaN()), FromDuration(math.MinInt64)} {
		assert.Zero(t, nothing)
	}
}

func TestString(t *testing.T) {
	for want, at := range map[string]Time{
		"0s": 0, "7ps": 7, "1.5µs": 1500 * Nanosecond, "-2ms": -2 * Millisecond, "1.23457s": 1_234_567_890_123, "8640000s": Horizon,
	} {
		assert.Equal(t, want, at.String())
	}
}
