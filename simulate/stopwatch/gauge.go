package stopwatch

import (
	"math"
	"time"
)

const (
	// Even a core that is shared for many seconds is free for a moment within about this long.
	survey = 150 * time.Millisecond
	// A second busy thread raises the reading by half or more. It is otherwise steady to a few percent.
	sharedAbove = 1.25
)

// A Gauge tells whether something else, such as another guest of the host, is using the caller's
// core. A second hardware thread competes for the execution units, which slows a kernel that keeps
// them busy, but not one that waits for its own last result. A change of clock rate slows both alike.
// The zero Gauge is ready.
type Gauge struct {
	lowest float64
	cells  [512]float64
	chain  uint64
}

// Shared compares the core with the freest that it has been. It takes about 0.1 ms, and longer the first time.
func (g *Gauge) Shared() bool {
	if g.lowest == 0 {
		g.lowest = math.Inf(1)
		for start := time.Now(); time.Since(start) < survey; {
			g.Shared()
		}
	}
	a, b, c := g.ratio(), g.ratio(), g.ratio()
	reading := max(min(a, b), min(max(a, b), c)) // The median, as one freak would lower the mark for good.
	g.lowest = min(g.lowest, reading)
	return reading > sharedAbove*g.lowest
}

func (g *Gauge) ratio() float64 {
	return float64(fastest(g.fillUnits)) / float64(fastest(g.awaitResults))
}

// fastest leaves out an interruption, and the loading of the cache.
func fastest(kernel func()) time.Duration {
	least := time.Hour
	for range 3 {
		start := time.Now()
		kernel()
		least = min(least, time.Since(start))
	}
	return max(least, 1)
}

// fillUnits computes in floating point, since an integer loop at some addresses hardly slows.
func (g *Gauge) fillUnits() {
	cells := &g.cells
	for range 12 {
		for i := 2; i < len(cells); i++ {
			cells[i-2] = 1 + 0.25*(cells[i-1]+cells[i])
		}
	}
}

func (g *Gauge) awaitResults() {
	x := g.chain
	for range 3000 {
		x = x*x + 1
	}
	g.chain = x
}
