package network

import (
	"slices"

	"github.com/goskel/skel/simulate/topology"
	"github.com/goskel/skel/simulate/vtime"
)

// A LinkLoad is what one direction of a link was given to carry in a run.
type LinkLoad struct {
	Name  string  `json:"name"`
	Bytes float64 `json:"bytes"`
	// Utilisation is Bytes over what the link can carry in the length of the run. It
	// passes 1 if the model has no contention, or the run ended with data on its way.
	Utilisation float64 `json:"utilisation"`
}

// A meter routes transfers, and counts the bytes on each link.
type meter struct {
	fabric *topology.Fabric
	bytes  []float64
	route  []topology.Link
}

func newMeter(fabric *topology.Fabric) meter {
	return meter{fabric: fabric, bytes: make([]float64, fabric.Links())}
}

// charge counts bytes between two ranks. The route that it returns lasts until the next call.
func (m *meter) charge(from, to int, bytes float64) []topology.Link {
	m.route = m.fabric.Route(from, to, m.route[:0])
	for _, l := range m.route {
		m.bytes[l] += bytes
	}
	return m.route
}

// slowest returns the picoseconds that a byte takes on a route that has links.
func (m *meter) slowest(route []topology.Link) float64 {
	least := m.fabric.Bandwidth(route[0])
	for _, l := range route[1:] {
		least = min(least, m.fabric.Bandwidth(l))
	}
	return picosecondsPerByte(least)
}

// Busiest implements Model. Of equally busy links, the lower number comes first.
func (m *meter) Busiest(n int, span vtime.Time) (loads []LinkLoad) {
	for _, l := range m.busiest(n) {
		loads = append(loads, m.load(l, span))
	}
	return loads
}

func (m *meter) busiest(n int) (best []topology.Link) {
	for l := range topology.Link(len(m.bytes)) {
		if m.bytes[l] == 0 {
			continue
		}
		at := len(best)
		for at > 0 && m.seconds(best[at-1]) < m.seconds(l) {
			at--
		}
		if at < n {
			best = slices.Insert(best[:min(len(best), n-1)], at, l)
		}
	}
	return best
}

func (m *meter) seconds(l topology.Link) float64 { return m.bytes[l] / m.fabric.Bandwidth(l) }

func (m *meter) load(l topology.Link, span vtime.Time) LinkLoad {
	load := LinkLoad{Name: m.fabric.Name(l), Bytes: m.bytes[l]}
	if span > 0 {
		load.Utilisation = m.seconds(l) / span.Seconds()
	}
	return load
}
