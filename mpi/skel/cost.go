package skel

import (
	"math/bits"
	"time"

	"github.com/goskel/skel/simulate/roofline"
	"github.com/goskel/skel/simulate/vtime"
)

// A Cost is the work in one trip of a loop: operations, and bytes read and written.
type Cost struct {
	Ops, Bytes float64
	// Data is the bytes that all the trips together touch, if they go over them more than once.
	Data int
	// Kept is how many of the operations the skeleton still carries out. On real MPI those take
	// their own time, and the rank waits only for the rest.
	Kept float64
}

func (c Cost) times(trips int, basis roofline.Basis) roofline.Work {
	w := roofline.Work{Ops: float64(trips) * c.Ops, Bytes: float64(trips) * c.Bytes, Data: float64(c.Data), Basis: basis}
	if c.Kept > 0 {
		w.Kept = min(c.Kept/c.Ops, 1)
	}
	return w
}

// Compute takes as long as that many trips would on the simulated node. No trips
// take no time, and neither does any call under "--compute none".
func Compute(trips int, each Cost) {
	if trips > 0 {
		spend(each.times(trips, roofline.Counted))
	}
}

// Guess is Compute for a number of trips that is not known. A run's summary says
// how much of its time rests on guesses.
func Guess(trips int, each Cost) {
	if trips > 0 {
		spend(each.times(trips, roofline.Guessed))
	}
}

// Spend takes that long on any node, as the directive //skel:cost asks.
func Spend(d time.Duration) {
	if d > 0 {
		spend(roofline.Work{Fixed: vtime.FromDuration(d)})
	}
}

// Phase names, in a trace, the part of the run that begins here.
func Phase(name string) { beginPhase(name) }

// Span returns the trips of a loop from lo up to hi: hi-lo, or 0 if hi is not above lo.
func Span(lo, hi int) int { return max(hi, lo) - lo }

// Div returns a/b rounded up, or 0 if b is not positive.
func Div(a, b int) int {
	switch {
	case b <= 0:
		return 0
	case a%b > 0:
		return a/b + 1
	}
	return a / b
}

// Log2 returns the base-2 logarithm of n rounded up, or 0 if n is at most 1.
func Log2(n int) int {
	if n <= 1 {
		return 0
	}
	return bits.Len(uint(n - 1))
}

// Try returns count(), or 0 if it panics. It guards a trip count that the
// original might not have evaluated.
func Try(count func() int) (trips int) {
	returned := false
	defer func() {
		if !returned {
			_ = recover()
		}
	}()
	trips, returned = count(), true
	return trips
}
