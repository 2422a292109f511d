package topology

import (
	"fmt"
	"math"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// A tree is a fat tree. Its leaf switches have fewer links up than down by the
// taper; every other switch below the top has as many up as down.
//
// A route climbs to the lowest level that holds both nodes. Of a subtree's u
// links up it takes number d mod u, where d numbers the destination NIC, and it
// comes down by the same number. This is "destination mod k" routing: without
// taper, no two NICs' incoming traffic shares a link downwards.
type tree struct {
	// tiers[i] holds the links from level i+1 to level i+2; the leaves are level 1.
	tiers     []tier
	leafNodes int
	nics      int
	count     int

	linkBandwidth float64
	linkLatency   vtime.Time
}

type tier struct {
	first    int // link
	nodes    int // under each subtree below
	switches int // at the top of each such subtree
	uplinks  int // from each such subtree, which is also the switches at the top of the next larger
	siblings int // subtrees in the next larger
}

func newTree(n machine.Network, shape []int, nodes, nics int) *tree {
	// Where the taper leaves a fraction of a link, whole links share the exact bandwidth.
	exact := float64(shape[0]*nics) / n.Taper
	const roundingError = 1e-9
	uplinks := int(math.Ceil(exact * (1 - roundingError)))
	t := &tree{leafNodes: shape[0], nics: nics, linkBandwidth: n.Bandwidth * min(exact/float64(uplinks), 1), linkLatency: n.Latency}
	below, switches := shape[0], 1
	for _, children := range shape[1:] {
		if below >= nodes {
			break
		}
		t.tiers = append(t.tiers, tier{t.count, below, switches, uplinks, children})
		t.count += 2 * ceilDiv(nodes, below) * uplinks
		below, switches, uplinks = below*children, uplinks, uplinks*children
	}
	return t
}

func (t *tree) links() int { return t.count }

// height returns how many tiers the route between two nodes climbs.
func (t *tree) height(from, to int) int {
	for i := range t.tiers {
		if nodes := t.tiers[i].nodes; from/nodes == to/nodes {
			return i
		}
	}
	return len(t.tiers)
}

// up returns the link out of node's subtree towards a destination NIC. The next is the link back.
func (r *tier) up(node, destination int) Link {
	return Link(r.first + 2*(node/r.nodes*r.uplinks+destination%r.uplinks))
}

func (t *tree) route(from, to port, _ uint64, into []Link) []Link {
	height, destination := t.height(from.node, to.node), to.node*t.nics+to.nic
	for i := range height {
		into = append(into, t.tiers[i].up(from.node, destination))
	}
	for i := height - 1; i >= 0; i-- {
		into = append(into, t.tiers[i].up(to.node, destination)+1)
	}
	return into
}

func (t *tree) latency(from, to port, _ uint64) vtime.Time {
	return times(2*t.height(from.node, to.node), t.linkLatency)
}

func (t *tree) bandwidth(Link) float64 { return t.linkBandwidth }

func (t *tree) ends(l Link) (from, to string) {
	i := len(t.tiers) - 1
	for int(l) < t.tiers[i].first {
		i--
	}
	r := t.tiers[i]
	cable := (int(l) - r.first) / 2
	subtree, uplink := cable/r.uplinks, cable%r.uplinks
	return facing(l, treeSwitch(i+1, subtree*r.switches+uplink%r.switches), treeSwitch(i+2, subtree/r.siblings*r.uplinks+uplink))
}

func (t *tree) switchOf(node int) string { return treeSwitch(1, node/t.leafNodes) }

func treeSwitch(level, index int) string { return fmt.Sprintf("level %d switch %d", level, index) }
