package network

import (
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/topology"
	"github.com/goskel/skel/simulate/vtime"
)

// sizeCosts are the costs of a transfer that are piecewise by its size.
type sizeCosts struct {
	fabric          *topology.Fabric
	between, inside machine.BySize // nodes, and a node
}

// newSizeCosts returns nil for a machine that treats all sizes alike.
func newSizeCosts(m machine.Machine, fabric *topology.Fabric) *sizeCosts {
	if m.Network.BySize.Uniform() && m.Node.BySize.Uniform() {
		return nil
	}
	return &sizeCosts{fabric, m.Network.BySize, m.Node.BySize}
}

// apply returns when a transfer really starts, which is never earlier, and how many
// bytes' worth of its links' time it takes.
func (s *sizeCosts) apply(from, to, bytes int, start vtime.Time) (vtime.Time, float64) {
	path := &s.between
	if s.fabric.NodeOf(from) == s.fabric.NodeOf(to) {
		path = &s.inside
	}
	return start.Add(path.ExtraLatency.At(bytes, 0)), float64(bytes) / path.BandwidthFactors.At(bytes, 1)
}
