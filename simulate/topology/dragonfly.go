package topology

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// A dragonfly is groups of switches. A local link joins each two switches of a
// group, and a bundle of global links each two groups. A group deals its global
// links to its switches in turn, starting with those to the next group.
//
// A minimal route takes one global link, with a local link before and after it
// where needed. Valiant's route does so twice, by way of a third group. Of a
// bundle, a route takes the link that the destination's node and NIC add up to.
type dragonfly struct {
	switchNodes, switches, groups, bundle int
	// reached is how many groups a route can touch.
	reached     int
	firstGlobal int
	valiant     bool
	seed        uint64

	localBandwidth, globalBandwidth float64
	localLatency, globalLatency     vtime.Time
}

// longestDetour is the most links between switches on a dragonfly's route.
const longestDetour = 5

func newDragonfly(n machine.Network, shape []int, nodes int, seed uint64) *dragonfly {
	d := &dragonfly{
		switchNodes: shape[0], switches: shape[1], groups: shape[2], bundle: n.GlobalLinks,
		reached: ceilDiv(nodes, shape[0]*shape[1]), seed: seed,
		localBandwidth: n.Bandwidth, globalBandwidth: cmp.Or(n.GlobalBandwidth, n.Bandwidth),
		localLatency: n.Latency, globalLatency: orLatency(n.GlobalLatency, n.Latency),
	}
	if d.valiant = n.Routing == machine.Valiant && d.groups > 2 && d.reached > 1; d.valiant {
		d.reached = d.groups
	}
	d.firstGlobal = d.reached * d.switches * d.switches
	return d
}

func (d *dragonfly) links() int { return d.firstGlobal + d.reached*d.reached*d.bundle }

// A position is a switch of a group.
type position struct{ group, index int }

func (p position) String() string { return fmt.Sprintf("group %d switch %d", p.group, p.index) }

func (d *dragonfly) positionOf(node int) position {
	index := node / d.switchNodes
	return position{index / d.switches, index % d.switches}
}

// gateway returns the switch of a group that holds one link of its bundle to another.
func (d *dragonfly) gateway(group, other, lane int) position {
	ahead := other - group - 1
	if ahead < 0 {
		ahead += d.groups
	}
	return position{group, (ahead*d.bundle + lane) % d.switches}
}

func (d *dragonfly) route(from, to port, pair uint64, into []Link) []Link {
	at, end := d.positionOf(from.node), d.positionOf(to.node)
	if at.group != end.group {
		lane := (to.node + to.nic) % d.bundle
		if d.valiant {
			into, at = d.cross(into, at, d.detour(at.group, end.group, pair), lane)
		}
		into, at = d.cross(into, at, end.group, lane)
	}
	return d.local(into, at, end)
}

// local appends the link between two switches of one group, if they differ.
func (d *dragonfly) local(into []Link, from, to position) []Link {
	if from == to {
		return into
	}
	return append(into, Link((from.group*d.switches+from.index)*d.switches+to.index))
}

// cross appends the links from a switch into another group, and returns where they arrive.
func (d *dragonfly) cross(into []Link, from position, group, lane int) ([]Link, position) {
	into = d.local(into, from, d.gateway(from.group, group, lane))
	return append(into, Link(d.firstGlobal+(from.group*d.reached+group)*d.bundle+lane)), d.gateway(group, from.group, lane)
}

// detour draws, from the seed and the pair of ranks alone, a group other than a and b.
func (d *dragonfly) detour(a, b int, pair uint64) int {
	var source rand.PCG
	source.Seed(d.seed, pair)
	group := int(source.Uint64() % uint64(d.groups-2))
	if group >= min(a, b) {
		group++
	}
	if group >= max(a, b) {
		group++
	}
	return group
}

func (d *dragonfly) latency(from, to port, pair uint64) vtime.Time {
	var room [longestDetour]Link
	var total vtime.Time
	for _, l := range d.route(from, to, pair, room[:0]) {
		if int(l) < d.firstGlobal {
			total = total.Add(d.localLatency)
		} else {
			total = total.Add(d.globalLatency)
		}
	}
	return total
}

func (d *dragonfly) bandwidth(l Link) float64 {
	if int(l) < d.firstGlobal {
		return d.localBandwidth
	}
	return d.globalBandwidth
}

func (d *dragonfly) ends(l Link) (from, to string) {
	if int(l) < d.firstGlobal {
		source := int(l) / d.switches
		group := source / d.switches
		return position{group, source % d.switches}.String(), position{group, int(l) % d.switches}.String()
	}
	groups, lane := (int(l)-d.firstGlobal)/d.bundle, (int(l)-d.firstGlobal)%d.bundle
	a, b := groups/d.reached, groups%d.reached
	return d.gateway(a, b, lane).String(), d.gateway(b, a, lane).String()
}

func (d *dragonfly) switchOf(node int) string { return d.positionOf(node).String() }
