package skel

import (
	"math"

	"github.com/goskel/skel/simulate/roofline"
	"github.com/goskel/skel/simulate/vtime"
)

// A Curve is a region's measured cost: pairs of a working set in bytes and the nanoseconds of
// one trip, by growing size. Between the sizes it is interpolated, and beyond them level.
type Curve [][2]float64

// farOutside is how many times smaller or larger than any that was measured a working set must
// be for a run's summary to count its time as extrapolated.
const farOutside = 8

// at returns the nanoseconds of a trip, and whether that size is far outside the curve.
func (c Curve) at(size float64) (nanoseconds float64, far bool) {
	first, last := c[0], c[len(c)-1]
	switch {
	case size <= first[0]:
		return first[1], size*farOutside < first[0]
	case size >= last[0]:
		return last[1], size > last[0]*farOutside
	}
	i := 1
	for c[i][0] < size {
		i++
	}
	below, above := c[i-1], c[i]
	return below[1] + (above[1]-below[1])*math.Log((size+1)/(below[0]+1))/math.Log((above[0]+1)/(below[0]+1)), false
}

// Profiled is Compute for a region that was measured. Its Cost only says how the time changes on another node.
func Profiled(trips int, each Cost, measured Curve) { Uneven(trips, each, measured, Spread{}) }

func (c Curve) work(trips int, each Cost, factor float64) roofline.Work {
	w := each.times(trips, roofline.Profiled)
	nanoseconds, far := c.at(w.WorkingSet())
	if far {
		w.Basis = roofline.Extrapolated
	}
	if w.Measured = vtime.FromPicoseconds(1000 * nanoseconds * float64(trips) * factor); w.Measured == 0 {
		return roofline.Work{}
	}
	return w
}

// A Spread is how a region's time varied with the data, as factors on its mean.
type Spread struct {
	// Region tells the program's regions apart.
	Region string
	// Ranks holds the factors from the first rank to the last, which are stretched over the
	// ranks of a run. Visits holds equally likely ones. Either may be empty.
	Ranks, Visits Factors
}

// Factors are ratios to a mean.
type Factors []float64

// Uneven is Profiled for a region whose true trip count depends on the data.
func Uneven(trips int, each Cost, measured Curve, spread Spread) {
	if factor := spread.factor(); trips > 0 {
		spend(measured.work(trips, each, factor))
	}
}

// factor returns that of the next visit.
func (s Spread) factor() float64 {
	factor := 1.0
	if len(s.Ranks)+len(s.Visits) == 0 {
		return factor
	}
	before, rank, size := visit(s.Region)
	if n := len(s.Ranks); n > 0 {
		factor = s.Ranks[(2*rank+1)*n/(2*size)]
	}
	if n := len(s.Visits); n > 0 {
		// Steps of the golden ratio cover the factors evenly, so that a short run too has the right mean.
		_, position := math.Modf(sharedStream(s.Region).At(uint64(rank)) + float64(before)*(math.Phi-1))
		factor *= s.Visits[int(position*float64(n))]
	}
	return factor
}
