package stopwatch

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"
)

// A Part is one of the charges that a skeleton makes at one place.
type Part struct {
	Region int
	// Trips, Ops and WorkingSet are those of the whole visit.
	Trips, Ops, WorkingSet float64
}

// A Visit is one task's time in the regions of one place.
type Visit struct {
	Parts   []Part
	Elapsed time.Duration
}

// A Series sums up the visits to one region whose working sets are within one power of two.
type Series struct {
	Region int `json:"region"`
	Octave int `json:"octave"`
	// Ranks holds the totals of each rank that came.
	Ranks map[int]Total `json:"ranks"`
	// Stretches holds each rank's seconds in order, summed over equally many visits but for the last.
	Stretches map[int][]float64 `json:"stretches"`
	// Samples are some of the visits, each as likely as any other.
	Samples []Sample `json:"samples"`

	visits int
}

// A Total is a sum over visits.
type Total struct{ Visits, Trips, Seconds, WorkingSet float64 }

// Plus returns the sum of two totals.
func (t Total) Plus(other Total) Total {
	return Total{t.Visits + other.Visits, t.Trips + other.Trips, t.Seconds + other.Seconds, t.WorkingSet + other.WorkingSet}
}

// A Sample is one visit.
type Sample struct {
	Rank           int
	Trips, Seconds float64
}

const maxSamples, maxStretches = 1024, 32

// A Log gathers the visits of a run.
type Log struct {
	// reading is what one reading of the clock adds to each stretch that is timed.
	reading time.Duration
	series  map[[2]int]*Series
	random  *rand.Rand
	collector
}

// NewLog returns an empty log. From then on, garbage is collected between visits where it can be.
func NewLog() *Log {
	return &Log{reading: readingCost(), series: map[[2]int]*Series{}, random: rand.New(rand.NewPCG(1, 1)), collector: newCollector()}
}

func readingCost() time.Duration {
	const rounds, readings = 21, 200
	costs, start := make([]time.Duration, rounds), time.Now()
	for i := range costs {
		first, last := time.Since(start), time.Duration(0)
		for range readings {
			last = time.Since(start)
		}
		costs[i] = (last - first) / readings
	}
	slices.Sort(costs)
	return costs[rounds/2]
}

// Net returns the length of a stretch between two readings of the clock, without what they took.
func (l *Log) Net(stretch time.Duration) time.Duration { return stretch - l.reading }

// Add ends a visit, whose time is divided among its parts by their operations.
func (l *Log) Add(rank int, v Visit) {
	ops := 0.0
	for _, part := range v.Parts {
		ops += part.Ops
	}
	for _, part := range v.Parts {
		_, octave := math.Frexp(part.WorkingSet)
		s := l.series[[2]int{part.Region, octave}]
		if s == nil {
			s = &Series{Region: part.Region, Ranks: map[int]Total{}, Stretches: map[int][]float64{}, Octave: octave}
			l.series[[2]int{part.Region, octave}] = s
		}
		sample := Sample{rank, part.Trips, max(v.Elapsed.Seconds(), 0) * part.Ops / ops}
		s.Stretches[rank] = extend(s.Stretches[rank], int(s.Ranks[rank].Visits), sample.Seconds)
		s.Ranks[rank] = s.Ranks[rank].Plus(Total{1, part.Trips, sample.Seconds, part.WorkingSet})
		if s.visits++; len(s.Samples) < maxSamples {
			s.Samples = append(s.Samples, sample)
		} else if i := l.random.IntN(s.visits); i < maxSamples {
			s.Samples[i] = sample
		}
	}
}

// extend adds a visit to the stretches of the earlier ones. They double in length when there are too many.
func extend(stretches []float64, earlier int, seconds float64) []float64 {
	length := 1 << bits.Len(uint(earlier/maxStretches))
	if earlier%length == 0 {
		if len(stretches) == maxStretches {
			for i := range maxStretches / 2 {
				stretches[i] = stretches[2*i] + stretches[2*i+1]
			}
			stretches = stretches[:maxStretches/2]
		}
		stretches = append(stretches, 0)
	}
	stretches[len(stretches)-1] += seconds
	return stretches
}

// Series returns what has been logged, by region and size.
func (l *Log) Series() []*Series {
	return slices.SortedFunc(maps.Values(l.series), func(a, b *Series) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Octave, b.Octave))
	})
}
