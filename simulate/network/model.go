package network

import "github.com/goskel/skel/simulate/vtime"

// A Model times transfers between world ranks.
type Model interface {
	// Latency returns how long an empty message takes. It must be constant for
	// each pair: that is what keeps messages from overtaking each other.
	Latency(from, to int) vtime.Time

	// Transfer moves bytes, starting at start, and returns when the last arrives.
	// If that is not known yet it returns false, and calls r.Arrived from Advance.
	// Calls come in no particular order of start, but none starts before the last Advance.
	Transfer(from, to, bytes int, start vtime.Time, r Receiver) (arrival vtime.Time, known bool)

	// Next returns the time of the model's next event, or vtime.Never.
	Next() vtime.Time

	// Advance handles the events at now, which Next returned.
	Advance(now vtime.Time)
}

// A Receiver is told when a transfer ends.
type Receiver interface {
	Arrived(at vtime.Time)
}
