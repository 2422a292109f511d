package sensitivity

import (
	"github.com/goskel/skel/simulate/machine"
)

var upgrades = []struct {
	name  string
	apply func(*machine.Machine)
}{
	{"twice the bandwidth", func(m *machine.Machine) { m.ScaleBandwidth(2) }},
	{"half the latency", func(m *machine.Machine) { m.ScaleLatency(0.5) }},
	{"half the host overhead", func(m *machine.Machine) { m.ScaleOverhead(0.5) }},
	{"twice the core speed", func(m *machine.Machine) { m.Node.Speed *= 2 }},
	{"twice the memory bandwidth", func(m *machine.Machine) { m.Node.MemoryBandwidth *= 2 }},
}
