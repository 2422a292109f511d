package calibrate

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/goskel/skel/simulate/stopwatch"
	"github.com/goskel/skel/skeleton/profile"
)

const (
	// spike is how many times the median a counted region's trip must take for the excess to be put down to the host.
	spike = 3
	// evenRanks and evenVisits are the deviations that noise alone can explain.
	evenRanks, evenVisits = 0.05, 0.15
	visitFactors          = 16
)

// fit returns those of the regions that some repeats of one run came to, with their costs. A
// series names its region by index. Each figure is the median over the repeats.
func fit(regions []profile.Region, repeats [][]*stopwatch.Series) (fitted []profile.Region) {
	byRegion := map[int][]*stopwatch.Series{}
	for _, series := range slices.Concat(repeats...) {
		byRegion[series.Region] = append(byRegion[series.Region], series)
	}
	for i, region := range regions {
		bySize := map[int][]profile.Size{}
		for _, series := range byRegion[i] {
			size := sizeOf(series, region.Uneven)
			_, octave := math.Frexp(size.Bytes)
			bySize[octave] = append(bySize[octave], size)
		}
		for _, octave := range slices.Sorted(maps.Keys(bySize)) {
			sizes := bySize[octave]
			region.Sizes = append(region.Sizes, profile.Size{
				Bytes:       profile.Rounded(median(sizes, func(s profile.Size) float64 { return s.Bytes })),
				Nanoseconds: profile.Rounded(median(sizes, func(s profile.Size) float64 { return s.Nanoseconds })),
				Seconds:     profile.Rounded(median(sizes, func(s profile.Size) float64 { return s.Seconds })),
			})
		}
		if region.Uneven {
			region.Ranks, region.Visits = spread(byRegion[i])
		}
		if region.Sizes != nil {
			fitted = append(fitted, region)
		}
	}
	return fitted
}

func totalOf(series *stopwatch.Series) (total stopwatch.Total) {
	for _, rank := range slices.Sorted(maps.Keys(series.Ranks)) {
		total = total.Plus(series.Ranks[rank])
	}
	return total
}

func perTrip(s stopwatch.Sample) float64 { return s.Seconds / s.Trips }

func sizeOf(series *stopwatch.Series, uneven bool) profile.Size {
	total := totalOf(series)
	seconds, trips := total.Seconds, total.Trips
	if !uneven { // Every trip does the same, so a visit that took far longer was interrupted.
		usual := median(series.Samples, perTrip)
		seconds, trips = 0, 0
		for _, s := range series.Samples {
			if trips += s.Trips; perTrip(s) > spike*usual && usual > 0 {
				s.Seconds = usual * s.Trips
			}
			seconds += s.Seconds
		}
	}
	return profile.Size{Bytes: total.WorkingSet / total.Visits, Nanoseconds: 1e9 * seconds / trips, Seconds: total.Seconds}
}

// spread returns how a region's time varied from rank to rank, and apart from that from visit
// to visit. Each list has a mean of 1, and is nil if it hardly varied.
func spread(all []*stopwatch.Series) (ranks, visits []float64) {
	took, expected := map[int]float64{}, map[int]float64{}
	for _, series := range all {
		total := totalOf(series)
		for rank, own := range series.Ranks {
			took[rank], expected[rank] = took[rank]+own.Seconds, expected[rank]+own.Trips*total.Seconds/total.Trips
		}
	}
	for _, rank := range slices.Sorted(maps.Keys(took)) {
		if expected[rank] > 0 {
			ranks = append(ranks, took[rank]/expected[rank])
		}
	}
	for _, series := range all {
		total := totalOf(series)
		for _, s := range series.Samples {
			if usual := total.Seconds / total.Trips * took[s.Rank] / expected[s.Rank]; usual > 0 {
				visits = append(visits, perTrip(s)/usual)
			}
		}
	}
	slices.Sort(visits)
	return factors(ranks, profile.MaxFactors, evenRanks), factors(visits, visitFactors, evenVisits)
}

// factors returns the means of at most n equal stretches of values, over their own mean, or nil
// if their standard deviation is then below even.
func factors(values []float64, n int, even float64) []float64 {
	n = min(n, len(values))
	means := make([]float64, n)
	for i := range means {
		means[i] = mean(values[i*len(values)/n : (i+1)*len(values)/n])
	}
	overall, variance := mean(means), 0.0
	for i := range means {
		variance += math.Pow(means[i]/overall-1, 2) / float64(n)
		means[i] = profile.Rounded(means[i] / overall)
	}
	if !(variance > even*even) {
		return nil
	}
	return means
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func median[T any](items []T, value func(T) float64) float64 {
	sorted := slices.SortedFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(value(a), value(b)) })
	return (value(sorted[len(sorted)/2]) + value(sorted[(len(sorted)-1)/2])) / 2
}
