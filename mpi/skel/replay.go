package skel

// RecordedInt returns what the expression at that place of the original came to, when this
// goroutine came there in the recorded run as often as it now has. For a buffer it is the length.
func RecordedInt(place string) int { return int(replay(place)) }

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
