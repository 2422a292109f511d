// Package vtime is simulated time: whole picoseconds, so that sums are exact
// and do not depend on their order. Arithmetic saturates at Never rather than
// wrapping, which lets the engine report an overflow as such.
package vtime

import (
	"math"
	"strconv"
	"time"
)

// Time is an instant since the start of a run, or a duration.
type Time int64

// Units of Time.
const (
	Picosecond  Time = 1
	Nanosecond       = 1000 * Picosecond
	Microsecond      = 1000 * Nanosecond
	Millisecond      = 1000 * Microsecond
	Second           = 1000 * Millisecond
)

const (
	// Horizon is the last instant that a run may reach: 100 days.
	Horizon = 100 * 24 * 3600 * Second
	// Never is later than every instant.
	Never Time = math.MaxInt64
)

// FromPicoseconds rounds ps to a Time between 0 and Never. NaN is 0.
func FromPicoseconds(ps float64) Time {
	switch {
	case ps >= float64(Never):
		return Never
	case ps > 0:
		return Time(ps + 0.5)
	}
	return 0
}

// FromSeconds rounds s to a Time between 0 and Never.
func FromSeconds(s float64) Time { return FromPicoseconds(s * float64(Second)) }

// FromDuration converts d to a Time between 0 and Never.
func FromDuration(d time.Duration) Time {
	if d > time.Duration(Never/Nanosecond) {
		return Never
	}
	return Time(max(d, 0)) * Nanosecond
}

// Add returns t+d, or Never if that overflows. Neither may be negative.
func (t Time) Add(d Time) Time {
	if sum := t + d; sum >= 0 {
		return sum
	}
	return Never
}

// Seconds returns t in seconds.
func (t Time) Seconds() float64 { return float64(t) / float64(Second) }

// Duration returns t in whole nanoseconds.
func (t Time) Duration() time.Duration { return time.Duration(t / Nanosecond) }

// String returns t to about six digits in a fitting unit, such as "1.5µs".
func (t Time) String() string {
	unit, name := Picosecond, "ps"
	switch size := max(t, -t); {
	case size >= 100_000*Second:
		return strconv.FormatInt(int64(t/Second), 10) + "s"
	case size >= Second || size == 0:
		unit, name = Second, "s"
	case size >= Millisecond:
		unit, name = Millisecond, "ms"
	case size >= Microsecond:
		unit, name = Microsecond, "µs"
	case size >= Nanosecond:
		unit, name = Nanosecond, "ns"
	}
	return strconv.FormatFloat(float64(t)/float64(unit), 'g', 6, 64) + name
}
