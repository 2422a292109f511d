package sensitivity

import (
	"slices"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// upgrades change every key of their kind, between nodes and inside them.
var upgrades = []struct {
	name  string
	apply func(*machine.Machine)
}{
	{"twice the bandwidth", func(m *machine.Machine) {
		for _, rate := range []*float64{&m.Network.Bandwidth, &m.Network.GlobalBandwidth, &m.Node.NICBandwidth, &m.Node.Bandwidth} {
			*rate *= 2
		}
	}},
	{"half the latency", func(m *machine.Machine) {
		for _, latency := range []*vtime.Time{&m.Network.Latency, &m.Network.GlobalLatency, &m.Node.NICLatency, &m.Node.Latency} {
			if *latency != machine.AutoLatency {
				*latency /= 2
			}
		}
		for _, pieces := range []*machine.Pieces[vtime.Time]{&m.Network.BySize.ExtraLatency, &m.Node.BySize.ExtraLatency} {
			*pieces = slices.Clone(*pieces)
			for i := range *pieces {
				(*pieces)[i].Value /= 2
			}
		}
	}},
	{"half the host overhead", func(m *machine.Machine) {
		m.MPI.Overhead, m.MPI.OverheadPerByte, m.MPI.InjectionRate = m.MPI.Overhead/2, m.MPI.OverheadPerByte/2, m.MPI.InjectionRate*2
	}},
	{"twice the core speed", func(m *machine.Machine) { m.Node.Speed *= 2 }},
	{"twice the memory bandwidth", func(m *machine.Machine) { m.Node.MemoryBandwidth *= 2 }},
}
