package machine

import (
	"slices"

	"github.com/goskel/skel/simulate/vtime"
)

// These change every key of one kind, between nodes and inside them. A copy of m is left as it was.

// ScaleBandwidth multiplies the rate of every link.
func (m *Machine) ScaleBandwidth(factor float64) {
	for _, rate := range []*float64{&m.Network.Bandwidth, &m.Network.GlobalBandwidth, &m.Node.NICBandwidth, &m.Node.Bandwidth} {
		*rate *= factor
	}
}

// ScaleLatency multiplies every latency.
func (m *Machine) ScaleLatency(factor float64) {
	latencies := []*vtime.Time{&m.Network.Latency, &m.Network.GlobalLatency, &m.Node.NICLatency, &m.Node.Latency}
	for _, pieces := range []*Pieces[vtime.Time]{&m.Network.BySize.ExtraLatency, &m.Node.BySize.ExtraLatency} {
		*pieces = slices.Clone(*pieces)
		for i := range *pieces {
			latencies = append(latencies, &(*pieces)[i].Value)
		}
	}
	for _, latency := range latencies {
		if *latency != AutoLatency {
			*latency = vtime.FromPicoseconds(float64(*latency) * factor)
		}
	}
}

// ScaleOverhead multiplies the host's time for a message and for its bytes, and the least gap between two.
func (m *Machine) ScaleOverhead(factor float64) {
	m.MPI.Overhead, m.MPI.OverheadPerByte = vtime.FromPicoseconds(float64(m.MPI.Overhead)*factor), m.MPI.OverheadPerByte*factor
	if factor == 0 {
		m.MPI.InjectionRate = 0
	} else {
		m.MPI.InjectionRate /= factor
	}
}
