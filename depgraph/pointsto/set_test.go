package pointsto

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestASetTakesInWhatItLacks(t *testing.T) {
	cells := rapid.SliceOf(rapid.Map(rapid.Int32Range(1, 60), func(c int32) Cell { return Cell(c) }))
	rapid.Check(t, func(t *rapid.T) {
		a, b := setOf(cells.Draw(t, "a")), setOf(cells.Draw(t, "b"))
		want := setOf(slices.Concat(a, b))
		assert.True(t, slices.Equal(want, a.plus(b.minus(a))))
	})
}
