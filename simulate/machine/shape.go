package machine

import (
	"cmp"
	"math"
)

// Shape returns the network's shape in a run of that many ranks: Network.Shape,
// or else a usual one for the topology that is just large enough.
func (m Machine) Shape(ranks int) []int {
	if m.Network.Shape != nil {
		return m.Network.Shape
	}
	nodes := cmp.Or(m.Network.Nodes, m.Nodes(ranks))
	switch m.Network.Topology {
	case Torus, Mesh:
		return cubeFor(nodes)
	case FatTree:
		return treeFor(nodes)
	case Dragonfly:
		return dragonflyFor(nodes)
	}
	return []int{nodes}
}

// cubeFor returns three extents within a factor of two of each other. It prefers
// those that the nodes fill exactly, so that every ring is closed.
func cubeFor(nodes int) []int {
	for z := int(math.Round(math.Cbrt(float64(nodes)))); z >= 1 && 4*z*z*z >= nodes; z-- {
		for y := int(math.Sqrt(float64(nodes / z))); y >= z; y-- {
			if x := nodes / (y * z); x*y*z == nodes && x <= 2*z {
				return []int{x, y, z}
			}
		}
	}
	x := int(math.Ceil(math.Cbrt(float64(nodes))))
	y := int(math.Ceil(math.Sqrt(float64(ceilDiv(nodes, x)))))
	return []int{x, y, ceilDiv(nodes, x*y)}
}

// treeFor returns the levels of a tree of 32-port switches. Those at the top use all ports downwards.
func treeFor(nodes int) []int {
	const ports = 32
	var levels []int
	for ; nodes > ports; nodes = ceilDiv(nodes, ports/2) {
		levels = append(levels, ports/2)
	}
	return append(levels, nodes)
}

// dragonflyFor returns a balanced dragonfly: p nodes a switch, 2p switches a
// group, and no more groups than p global links a switch can join.
func dragonflyFor(nodes int) []int {
	p := 1
	for 2*p*p*(2*p*p+1) < nodes {
		p++
	}
	return []int{p, 2 * p, ceilDiv(nodes, 2*p*p)}
}

// Capacity returns how many nodes the machine has, or 0 if it grows with the run.
func (m Machine) Capacity() int {
	if m.Network.Shape == nil {
		return m.Network.Nodes
	}
	held := product(m.Network.Shape)
	return min(held, cmp.Or(m.Network.Nodes, held))
}

func product(shape []int) int {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
