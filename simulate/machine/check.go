package machine

import (
	"fmt"
	"slices"
)

// Limits on a machine's size.
const (
	MaxNodes      = 1 << 24
	MaxDimensions = 12
	MaxNICs       = 64
	// MaxLinks bounds the directed links between nodes, each of which a run may need memory for.
	MaxLinks = 1 << 26
	// maxCount bounds the ranks and cores of a node.
	maxCount = 1 << 20
)

// A KeyError blames a key, so that whoever read the key can say where it was written.
type KeyError struct {
	Key string
	Err error
}

func (e *KeyError) Error() string { return e.Key + ": " + e.Err.Error() }
func (e *KeyError) Unwrap() error { return e.Err }

func blame(key, format string, args ...any) error {
	return &KeyError{key, fmt.Errorf(format, args...)}
}

// Validate reports, as a KeyError, the first value that Set would have refused,
// or a shape that the topology cannot have.
func (m Machine) Validate() error {
	scratch := m
	for _, s := range scratch.settings() {
		if err := s.value.set(s.value.String()); err != nil {
			return &KeyError{s.key, err}
		}
	}
	if m.Network.Shape == nil {
		return nil
	}
	if m.Network.Topology == Dragonfly && len(m.Network.Shape) != 3 {
		return blame("network.shape", "%s is no dragonfly; write nodes a switch x switches a group x groups, such as 4x8x9, or auto",
			formatShape(m.Network.Shape))
	}
	return m.checkLinks(m.Network.Shape)
}

// Fits is Validate, and also reports why a run of that many ranks has no room on m.
func (m Machine) Fits(ranks int) error {
	if err := m.Validate(); err != nil {
		return err
	}
	if m.Node.Placement == File {
		if err := m.checkPlacementList(ranks); err != nil {
			return err
		}
	}
	nodes := m.Nodes(ranks)
	if capacity := m.Capacity(); capacity > 0 && nodes > capacity {
		key, limits := "network.shape", "network.shape=auto"
		if m.Network.Nodes > 0 && nodes > m.Network.Nodes {
			key, limits = "network.nodes", "network.nodes=auto"
			if m.Network.Shape != nil && nodes > product(m.Network.Shape) {
				limits = "network.shape=auto and " + limits
			}
		}
		return blame(key, "%d ranks need %d nodes at node.ranks=%d, but %s has %d; run at most %d ranks, set node.ranks=%d, or set %s",
			ranks, nodes, m.Node.Ranks, m.Name, capacity, capacity*m.Node.Ranks, ceilDiv(ranks, capacity), limits)
	}
	if slow := m.Node.SlowNode; slow != NoNode &&
		(slow >= nodes || m.Node.Placement == File && !slices.Contains(m.Node.PlacementList[:ranks], int32(slow))) {
		return blame("node.slow_node", "no rank runs on node %d; the run's highest node is %d", slow, nodes-1)
	}
	return m.checkLinks(m.Shape(ranks))
}

// A PlacementError blames one rank's entry in Node.PlacementList.
type PlacementError struct {
	Rank   int
	Reason string
}

func (e *PlacementError) Error() string { return fmt.Sprintf("rank %d %s", e.Rank, e.Reason) }

func (m Machine) checkPlacementList(ranks int) error {
	const key = "node.placement"
	list := m.Node.PlacementList
	if len(list) < ranks {
		return blame(key, "%s places %d ranks, but the run has %d", m.Node.PlacementFile, len(list), ranks)
	}
	capacity := m.Capacity()
	if capacity == 0 {
		capacity = MaxNodes
	}
	held := map[int32]int{}
	for rank, node := range list[:ranks] {
		if node < 0 || int(node) >= capacity {
			return &KeyError{key, &PlacementError{rank, fmt.Sprintf("is on node %d, but %s has nodes 0 to %d", node, m.Name, capacity-1)}}
		}
		if held[node]++; held[node] > m.Node.Ranks {
			return &KeyError{key, &PlacementError{rank, fmt.Sprintf("is one too many for node %d, as node.ranks is %d; move it, or raise node.ranks", node, m.Node.Ranks)}}
		}
	}
	return nil
}

// checkLinks refuses a network whose links, by an upper bound, are too many to simulate.
func (m Machine) checkLinks(shape []int) error {
	nodes := float64(product(shape))
	ports := 2 * nodes * float64(m.Node.NICs)
	links := ports
	switch m.Network.Topology {
	case Torus, Mesh:
		links += 2 * nodes * float64(len(shape))
	case FatTree:
		links = ports * float64(len(shape))
	case Dragonfly:
		switches, groups := float64(shape[1]), float64(shape[2])
		links += groups * (switches*switches + groups*float64(m.Network.GlobalLinks))
	}
	if links > MaxLinks {
		return blame("network.shape", "a %s of %s with node.nics=%d has about %.0f links, over the limit of %d",
			m.Network.Topology, formatShape(shape), m.Node.NICs, links, MaxLinks)
	}
	return nil
}
