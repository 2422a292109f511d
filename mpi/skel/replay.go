package skel

import "github.com/goskel/skel/simulate"

// RecordedInt returns what the expression at that place of the original came to, when this
// goroutine came there in the recorded run as often as it now has. For a buffer it is the length.
func RecordedInt(place string) int { return int(simulate.Current().Replay(place)) }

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

// NoteInt records, in a run of the original, what RecordedInt will return.
func NoteInt(place string, value int) { simulate.Current().Note(place, int64(value)) }

// NoteBool records what RecordedBool will return.
func NoteBool(place string, value bool) {
	if value {
		NoteInt(place, 1)
	} else {
		NoteInt(place, 0)
	}
}

// NoteInts records what RecordedInts will return.
func NoteInts(place string, values []int) {
	NoteInt(place, len(values))
	for _, value := range values {
		NoteInt(place, value)
	}
}
