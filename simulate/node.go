package simulate

import (
	"slices"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// A nodeModel is a roofline: work takes as long as the slower of its arithmetic
// and its memory traffic.
type nodeModel struct {
	cores           int // of one rank
	psPerOp         float64
	psPerMemoryByte float64 // at one rank's share of the node's bandwidth
	uneven          bool    // with noise or a slow node
	placed          []int32 // each rank's node; nil until needed
}

func newNodeModel(m machine.Machine, ranks int) nodeModel {
	sharers := float64(m.FullestNode(ranks))
	return nodeModel{
		cores: m.RankCores(),
		// Ranks that outnumber the cores take turns on them.
		psPerOp:         float64(vtime.Second) / m.Node.Speed * max(sharers/float64(m.Node.Cores), 1),
		psPerMemoryByte: float64(vtime.Second) / m.Node.MemoryBandwidth * sharers,
		uneven:          m.Node.Noise > 0 || m.Node.SlowNode != machine.NoNode,
	}
}

func (e *engine) placement() []int32 {
	if e.node.placed == nil {
		e.node.placed = e.config.Machine.Place(e.config.Ranks, e.config.Seed)
	}
	return e.node.placed
}

// slowdown returns how many times longer than its due t's computation takes now.
//
// The noise is drawn once for all that a task computes between two MPI calls of its
// rank. So it is the same however that work is cut up, and whatever code is removed.
func (t *Task) slowdown() float64 {
	r, node := t.rank, &t.engine.config.Machine.Node
	draw := mix(mix(mix(noiseStream, r.seedFrom(t.engine.config.Seed)), uint64(t.id)), uint64(r.calls))
	factor := 1 + node.Noise*(float64(draw>>11)/(1<<52)-1)
	if r.Node() == node.SlowNode {
		factor *= node.SlowFactor
	}
	return factor
}

// Work is a stretch of computation.
type Work struct {
	Ops, Bytes float64
	// Fixed is time that it takes besides, on any node.
	Fixed Time
	// Guessed marks work whose amount is a default rather than a count.
	Guessed bool
}

// Compute charges work to one of the rank's cores. Under None it does nothing.
func (t *Task) Compute(w Work) {
	e := t.engine
	if e.config.Compute == None {
		return
	}
	t.measure()
	t.occupyCore(vtime.FromPicoseconds(max(w.Ops*e.node.psPerOp, w.Bytes*e.node.psPerMemoryByte)).Add(w.Fixed), w.Guessed)
	t.leave()
}

// occupyCore advances t by d, from when one of its rank's cores is free. A task
// keeps its core until the stretch is over.
func (t *Task) occupyCore(d Time, guessed bool) {
	if d == 0 {
		return
	}
	if t.engine.node.uneven {
		d = vtime.FromPicoseconds(float64(d) * t.slowdown())
	}
	r, start := t.rank, t.clock
	if r.liveTasks > 1 {
		core := r.nextCore(start)
		start = max(start, *core)
		*core = start.Add(d)
	}
	t.clock = start.Add(d)

	u := &r.usage
	if fresh := min(t.clock, t.engine.limit) - max(start, u.busyUntil); fresh > 0 {
		u.compute += fresh
		if guessed {
			u.guessed += fresh
		}
		u.busyUntil = t.clock
	}
	if d >= realWork {
		t.spin.waited /= 2
	}
	if t.engine.config.TraceCompute {
		t.recordCompute(start)
	}
}

// nextCore returns the free time of a core that is idle at that time, or else
// of the one that is free soonest. Cores are listed only once they are needed.
func (r *Rank) nextCore(at Time) *Time {
	if idle := slices.IndexFunc(r.cores, func(free Time) bool { return free <= at }); idle >= 0 {
		return &r.cores[idle]
	}
	if len(r.cores) < r.Cores() {
		r.cores = append(r.cores, at)
		return &r.cores[len(r.cores)-1]
	}
	return &r.cores[slices.Index(r.cores, slices.Min(r.cores))]
}
