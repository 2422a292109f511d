package network

import (
	"github.com/goskel/skel/simulate/network/internal/maxmin"
	"github.com/goskel/skel/simulate/vtime"
)

// flows is the model in which transfers share links.
type flows struct {
	meter
	*maxmin.System
	sizes  *sizeCosts     // or nil
	toSelf float64        // picoseconds a byte
	links  []*maxmin.Link // nil until used
	path   []*maxmin.Link
}

func newFlows(m meter, sizes *sizeCosts, toSelf float64) *flows {
	return &flows{meter: m, System: maxmin.New(), sizes: sizes, toSelf: toSelf, links: make([]*maxmin.Link, m.fabric.Links())}
}

// Latency implements Model.
func (f *flows) Latency(from, to int) vtime.Time { return f.fabric.Latency(from, to) }

// Transfer implements Model.
func (f *flows) Transfer(from, to, bytes int, start vtime.Time, r Receiver) (vtime.Time, bool) {
	load := float64(bytes)
	if f.sizes != nil {
		start, load = f.sizes.apply(from, to, bytes, start)
	}
	if bytes == 0 || from == to {
		return alone(start, load, f.toSelf), true
	}
	path := f.path[:0]
	for _, l := range f.charge(from, to, float64(bytes)) {
		if f.links[l] == nil {
			f.links[l] = maxmin.NewLink(f.fabric.Bandwidth(l))
		}
		path = append(path, f.links[l])
	}
	f.path = path
	f.Add(path, load, start, r)
	return 0, false
}

// enoughArrivals ends a batch while what its receivers will touch still fits the cache.
const enoughArrivals = 48

// Advance implements Model.
func (f *flows) Advance(limit vtime.Time, arrivals []Arrival) []Arrival {
	limit = min(limit, f.Next().Add(f.fabric.LeastLatency())-1)
	for {
		if arrivals = f.System.Advance(arrivals); f.Next() > limit || len(arrivals) >= enoughArrivals {
			return arrivals
		}
	}
}
