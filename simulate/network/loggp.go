package network

import "github.com/goskel/skel/simulate/vtime"

// LogGP is the model without contention: a transfer takes its size over the
// bandwidth of its slowest link, whatever else is under way.
//
// Walking a route would be most of what a message costs, so each rank remembers
// its paths to a few recent peers, and counts bytes there until it forgets them.
type LogGP struct {
	meter
	sizes  *sizeCosts // or nil
	toSelf float64    // picoseconds a byte
	recent []recentPaths
}

// recentPeers is enough for a three-dimensional stencil.
const recentPeers = 7

type recentPaths struct {
	peers  [recentPeers]int32 // plus 1
	oldest uint32
	paths  [recentPeers]path
}

type path struct {
	latency   vtime.Time
	perByte   float64 // picoseconds; 0 until the first transfer
	uncharged float64 // bytes
}

func newLogGP(m meter, sizes *sizeCosts, ranks int, toSelf float64) *LogGP {
	return &LogGP{meter: m, sizes: sizes, toSelf: toSelf, recent: make([]recentPaths, ranks)}
}

func (r *recentPaths) find(to int) *path {
	for i := range r.peers {
		if r.peers[i] == int32(to+1) {
			return &r.paths[i]
		}
	}
	return nil
}

func (g *LogGP) remember(from, to int) *path {
	r := &g.recent[from]
	at := int(r.oldest)
	r.oldest = (r.oldest + 1) % recentPeers
	g.settle(from, at)
	r.peers[at], r.paths[at] = int32(to+1), path{latency: g.fabric.Latency(from, to)}
	return &r.paths[at]
}

// settle moves a remembered path's bytes to its links.
func (g *LogGP) settle(from, at int) {
	r := &g.recent[from]
	if p := &r.paths[at]; p.uncharged > 0 {
		g.charge(from, int(r.peers[at])-1, p.uncharged)
		p.uncharged = 0
	}
}

// Latency implements Model.
func (g *LogGP) Latency(from, to int) vtime.Time {
	p := g.recent[from].find(to)
	if p == nil {
		p = g.remember(from, to)
	}
	return p.latency
}

// Transfer implements Model. The arrival is always known.
func (g *LogGP) Transfer(from, to, bytes int, start vtime.Time, _ Receiver) (vtime.Time, bool) {
	return g.Send(from, to, bytes, start-g.Latency(from, to)), true
}

// Send returns when bytes that leave at that time have arrived.
func (g *LogGP) Send(from, to, bytes int, departure vtime.Time) vtime.Time {
	p := g.recent[from].find(to)
	if p == nil {
		p = g.remember(from, to)
	}
	if p.perByte > 0 {
		p.uncharged += float64(bytes)
	} else {
		p.perByte = g.walk(from, to, bytes)
	}
	start, load := departure.Add(p.latency), float64(bytes)
	if g.sizes != nil {
		start, load = g.sizes.apply(from, to, bytes, start)
	}
	return alone(start, load, p.perByte)
}

// walk charges a route, and returns the picoseconds that a byte takes on it.
func (g *LogGP) walk(from, to, bytes int) float64 {
	route := g.charge(from, to, float64(bytes))
	if len(route) == 0 {
		return g.toSelf
	}
	return g.slowest(route)
}

// Next implements Model. There are no events.
func (g *LogGP) Next() vtime.Time { return vtime.Never }

// Advance implements Model.
func (g *LogGP) Advance(_ vtime.Time, arrivals []Arrival) []Arrival { return arrivals }

// Busiest implements Model.
func (g *LogGP) Busiest(n int, span vtime.Time) []LinkLoad {
	for from := range g.recent {
		for at := range recentPeers {
			g.settle(from, at)
		}
	}
	return g.meter.Busiest(n, span)
}
