package fit

// A line is a time, in seconds, that grows with a message's size.
type line struct{ fixed, perByte float64 }

func (l line) at(bytes float64) float64 { return l.fixed + l.perByte*bytes }

// A point is a measured time. An error at it counts as a fraction of scale.
type point struct{ bytes, seconds, scale float64 }

func (l line) squaredError(points []point) (sum float64) {
	for _, p := range points {
		miss := (l.at(p.bytes) - p.seconds) / p.scale
		sum += miss * miss
	}
	return sum
}

// fitLine returns the line of least squared error whose terms lie between those of least and most.
// That is the free optimum, or else lies on an edge of the box.
func fitLine(points []point, least, most line) line {
	var w, x, y, xx, xy float64
	for _, p := range points {
		weight := 1 / (p.scale * p.scale)
		w, x, y = w+weight, x+weight*p.bytes, y+weight*p.seconds
		xx, xy = xx+weight*p.bytes*p.bytes, xy+weight*p.bytes*p.seconds
	}
	withSlope := func(perByte float64) line {
		perByte = min(max(perByte, least.perByte), most.perByte)
		return line{min(max((y-perByte*x)/w, least.fixed), most.fixed), perByte}
	}
	withFixed := func(fixed float64) line {
		return line{fixed, min(max((xy-fixed*x)/xx, least.perByte), most.perByte)}
	}
	best := withSlope(least.perByte)
	for _, l := range []line{withSlope((w*xy - x*y) / (w*xx - x*x)), withSlope(most.perByte), withFixed(least.fixed), withFixed(most.fixed)} {
		// An edge at infinity, or a slope that the points leave open, has an error that is not less.
		if l.squaredError(points) < best.squaredError(points) {
			best = l
		}
	}
	return best
}
