package stopwatch

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// A collector runs Go's garbage collector between visits, as often as it would run by itself.
// Left alone it would slow down whichever region was running, for garbage that other regions,
// other ranks and the simulator made.
type collector struct {
	heap     []metrics.Sample
	lastLook time.Time
}

func newCollector() collector {
	debug.SetGCPercent(400) // Still on, for a region that makes much garbage in one visit.
	return collector{heap: []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"}}}
}

// Collect collects garbage if it is due. Call it while no task is being timed.
func (c *collector) Collect() {
	const between, least = time.Millisecond, 4 << 20
	if time.Since(c.lastLook) < between {
		return
	}
	metrics.Read(c.heap)
	if c.heap[0].Value.Uint64() > 2*c.heap[1].Value.Uint64()+least {
		runtime.GC()
	}
	c.lastLook = time.Now()
}
