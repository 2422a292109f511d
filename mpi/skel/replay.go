package skel

import (
	"math"

	"github.com/goskel/skel/simulate/outcome"
)

// RecordedInt returns what the expression at that place of the original came to, when this
// goroutine came there in the recorded run as often as it now has. For a buffer it is the length.
func RecordedInt(place string) int {
	value, times := playerAt(place).Take(1)
	if times == 0 {
		failToReplay(place)
	}
	return int(value)
}

// RecordedBool is RecordedInt for a condition.
func RecordedBool(place string) bool { return RecordedInt(place) != 0 }

// RecordedInts is RecordedInt for a list of counts or offsets.
func RecordedInts(place string) []int {
	values := make([]int, RecordedInt(place))
	for i := range values {
		values[i] = RecordedInt(place)
	}
	return values
}

// RecordedString is RecordedInt for the text that a switch chooses by.
func RecordedString(place string) string {
	text := make([]byte, RecordedInt(place))
	for i := range text {
		text[i] = byte(RecordedInt(place))
	}
	return string(text)
}

// A Cursor stands for one call of RecordedInt or RecordedBool in a skeleton that skel builds. It takes a
// whole run of equal outcomes from the tape at once. Skeletons themselves do not name it.
type Cursor struct {
	Place string
	// value is the outcome for left more calls.
	value, left int
	player      outcome.Player
}

// refill moves on to the next run of outcomes, and uses the first of them.
func (c *Cursor) refill() {
	if c.player == (outcome.Player{}) {
		c.player = playerAt(c.Place)
	}
	value, times := c.player.Take(math.MaxInt32)
	if times == 0 {
		failToReplay(c.Place)
	}
	c.value, c.left = int(value), times-1
}
