package skel

import "github.com/goskel/skel/simulate"

// These calls are put into a copy of an original, to record or to time it in the simulator.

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
