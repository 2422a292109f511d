package machine

import (
	"fmt"
	"strings"

	"github.com/goskel/skel/simulate/vtime"
)

// Default names the preset used when none is asked for.
const Default = "star"

// LogGP is the network model in which messages never slow each other.
const LogGP = "loggp"

// Placements of ranks on nodes.
const (
	Block      = "block"       // fill each node before the next
	RoundRobin = "round-robin" // deal ranks to the nodes in turn
)

// Machine is a resolved machine description.
type Machine struct {
	Name    string  `json:"name"`
	Network Network `json:"network"`
	MPI     MPI     `json:"mpi"`
	Node    Node    `json:"node"`
	// Assumed lists the keys whose values are neither published nor set by the user.
	Assumed []string `json:"assumed"`
}

// Network describes the links between nodes.
type Network struct {
	Model     string     `json:"model"`
	Bandwidth float64    `json:"bandwidth"`  // bytes a second, each way on each link
	Latency   vtime.Time `json:"latency_ps"` // of one link
}

// MPI describes the message-passing library.
type MPI struct {
	Overhead   vtime.Time `json:"overhead_ps"` // host time to send, and again to receive, a message
	EagerLimit int64      `json:"eager_limit"` // the most bytes sent without waiting for the receiver
}

// Node describes each of the machine's identical nodes.
type Node struct {
	Ranks           int        `json:"ranks"`
	Cores           int        `json:"cores"`
	Placement       string     `json:"placement"`
	Speed           float64    `json:"speed"`            // operations a second on one core
	MemoryBandwidth float64    `json:"memory_bandwidth"` // bytes a second, shared by the node's ranks
	Bandwidth       float64    `json:"bandwidth"`        // bytes a second between two ranks of the node
	Latency         vtime.Time `json:"latency_ps"`       // between two ranks of the node
}

// Star returns the preset "star": one switch with a full-duplex link to each
// node, and as many nodes as a run needs.
func Star() Machine {
	return Machine{
		Name:    "star",
		Network: Network{Model: LogGP, Bandwidth: 12.5e9, Latency: 500 * vtime.Nanosecond},
		MPI:     MPI{Overhead: 200 * vtime.Nanosecond, EagerLimit: 64 << 10},
		Node: Node{
			Ranks: 1, Cores: 8, Placement: Block, Speed: 3e9, MemoryBandwidth: 20e9,
			Bandwidth: 20e9, Latency: 200 * vtime.Nanosecond,
		},
		Assumed: []string{
			"network.bandwidth", "network.latency", "mpi.overhead", "mpi.eager_limit",
			"node.speed", "node.memory_bandwidth", "node.bandwidth", "node.latency",
		},
	}
}

// Presets returns the names that Preset accepts.
func Presets() []string { return []string{"star"} }

// Preset returns the built-in machine of that name.
func Preset(name string) (Machine, error) {
	if name == "star" {
		return Star(), nil
	}
	return Machine{}, fmt.Errorf("unknown machine %q; the presets are: %s", name, strings.Join(Presets(), ", "))
}

// Validate reports the first value that Set would have refused.
func (m Machine) Validate() error {
	for _, s := range m.settings() {
		if err := s.value.set(s.value.String()); err != nil {
			return fmt.Errorf("%s: %w", s.key, err)
		}
	}
	return nil
}

// Nodes returns how many nodes a run of that many ranks takes.
func (m Machine) Nodes(ranks int) int { return (ranks + m.Node.Ranks - 1) / m.Node.Ranks }

// NodeOf returns the node on which rank runs, in a run of that many ranks.
func (m Machine) NodeOf(rank, ranks int) int {
	if m.Node.Placement == RoundRobin {
		return rank % m.Nodes(ranks)
	}
	return rank / m.Node.Ranks
}

// RankCores returns how many cores each rank has for its tasks: at least one.
func (m Machine) RankCores() int { return max(m.Node.Cores/m.Node.Ranks, 1) }
