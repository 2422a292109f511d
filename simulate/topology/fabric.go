package topology

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// A Link is one direction of a cable. A Fabric's links are numbered from 0.
type Link int32

// A port is one NIC of one node.
type port struct{ node, nic int }

// A wiring joins the switches. Its links are numbered from 0, ahead of the Fabric's own.
type wiring interface {
	links() int
	// route appends the links between the switches of two ports on different nodes.
	// pair identifies the two ranks.
	route(from, to port, pair uint64, into []Link) []Link
	// latency is that of the same route.
	latency(from, to port, pair uint64) vtime.Time
	bandwidth(l Link) float64
	ends(l Link) (from, to string)
	// switchOf names the switch that a node's NICs are plugged into.
	switchOf(node int) string
}

// A Fabric is the network of one run, with the ranks placed on it. It never changes.
type Fabric struct {
	wiring  wiring
	seats   []seat // of each rank; nil if they fill the nodes in order, as a table would miss the cache
	perNode uint32
	nics    int
	// bound is whether each rank keeps to one NIC, as when there are no more NICs than ranks.
	bound bool

	// The wiring's links are followed by two for each NIC, then two for each rank if nodes are shared.
	// With a two-way penalty each rank has one more, which carries both directions.
	firstNIC, firstInside, firstTwoWay, links Link

	nicBandwidth, insideBandwidth, twoWayBandwidth float64
	nicLatency, insideLatency                      vtime.Time
}

// A seat is a rank's node, and the first NIC that it uses there.
type seat struct{ node, nic int32 }

// New returns the network for a run of that many ranks, which m.Fits must accept.
// The seed decides a random placement and Valiant's detours.
func New(m machine.Machine, ranks int, seed uint64) *Fabric {
	nodes := m.Nodes(ranks)
	f := &Fabric{
		wiring: newWiring(m, ranks, seed), perNode: uint32(m.Node.Ranks),
		nics: m.Node.NICs, bound: m.Node.NICs <= m.Node.Ranks,
		nicBandwidth: cmp.Or(m.Node.NICBandwidth, m.Network.Bandwidth), nicLatency: orLatency(m.Node.NICLatency, m.Network.Latency),
		insideBandwidth: m.Node.Bandwidth, insideLatency: m.Node.Latency,
		twoWayBandwidth: 2 * m.Node.Bandwidth / (1 + m.Node.TwoWayPenalty),
	}
	if m.Node.Placement != machine.Block {
		f.seats = make([]seat, ranks)
		nextNIC := make([]uint8, nodes)
		for rank, node := range m.Place(ranks, seed) {
			f.seats[rank] = seat{node, int32(nextNIC[node])}
			nextNIC[node] = (nextNIC[node] + 1) % uint8(f.nics)
		}
	}
	f.firstNIC = Link(f.wiring.links())
	f.firstInside = f.firstNIC + Link(2*nodes*f.nics)
	if f.links = f.firstInside; m.Node.Ranks > 1 {
		f.links += Link(2 * ranks)
	}
	if f.firstTwoWay = f.links; m.Node.Ranks > 1 && m.Node.TwoWayPenalty > 0 {
		f.links += Link(ranks)
	}
	return f
}

func newWiring(m machine.Machine, ranks int, seed uint64) wiring {
	shape, nodes := m.Shape(ranks), m.Nodes(ranks)
	switch m.Network.Topology {
	case machine.Torus, machine.Mesh:
		return newGrid(m.Network, shape, nodes)
	case machine.FatTree:
		return newTree(m.Network, shape, nodes, m.Node.NICs)
	case machine.Dragonfly:
		return newDragonfly(m.Network, shape, nodes, seed)
	}
	return star{}
}

// Links returns how many links there are. Some may lie on no route.
func (f *Fabric) Links() int { return int(f.links) }

// NodeOf returns the node on which a rank runs.
func (f *Fabric) NodeOf(rank int) int { return int(f.seatOf(rank).node) }

func (f *Fabric) seatOf(rank int) seat {
	switch {
	case f.seats != nil:
		return f.seats[rank]
	case f.perNode == 1:
		return seat{node: int32(rank)}
	}
	return seat{int32(uint32(rank) / f.perNode), int32(uint32(rank) % f.perNode % uint32(f.nics))}
}

// Route appends to into the links from one world rank to another, in order.
// It has no link twice, and none from a rank to itself.
func (f *Fabric) Route(from, to int, into []Link) []Link {
	source, sink := f.port(from, to), f.port(to, from)
	switch {
	case from == to:
		return into
	case source.node == sink.node && f.links > f.firstTwoWay:
		return append(into, f.firstTwoWay+Link(from), f.firstInside+Link(2*from), f.firstInside+Link(2*to+1), f.firstTwoWay+Link(to))
	case source.node == sink.node:
		return append(into, f.firstInside+Link(2*from), f.firstInside+Link(2*to+1))
	}
	into = append(into, f.nicLink(source))
	into = f.wiring.route(source, sink, pairOf(from, to), into)
	return append(into, f.nicLink(sink)+1)
}

// Latency returns the latency of the route between two world ranks. From a rank
// to itself it is that of the path inside a node.
func (f *Fabric) Latency(from, to int) vtime.Time {
	source, sink := f.port(from, to), f.port(to, from)
	if source.node == sink.node {
		return f.insideLatency
	}
	return f.wiring.latency(source, sink, pairOf(from, to)).Add(f.nicLatency).Add(f.nicLatency)
}

// LeastLatency is no more than the latency between any two different ranks.
func (f *Fabric) LeastLatency() vtime.Time {
	least := f.nicLatency.Add(f.nicLatency)
	if f.links > f.firstInside {
		least = min(least, f.insideLatency)
	}
	return least
}

// Bandwidth returns a link's capacity in bytes a second.
func (f *Fabric) Bandwidth(l Link) float64 {
	switch {
	case l >= f.firstTwoWay:
		return f.twoWayBandwidth
	case l >= f.firstInside:
		return f.insideBandwidth
	case l >= f.firstNIC:
		return f.nicBandwidth
	}
	return f.wiring.bandwidth(l)
}

// Name returns a link's two ends, such as "node 3 → switch 0".
func (f *Fabric) Name(l Link) string {
	if l >= f.firstTwoWay {
		rank := int(l - f.firstTwoWay)
		return fmt.Sprintf("rank %d ↔ node %d memory", rank, f.NodeOf(rank))
	}
	from, to := f.ends(l)
	return from + " → " + to
}

func (f *Fabric) ends(l Link) (from, to string) {
	switch {
	case l >= f.firstInside:
		rank := int(l-f.firstInside) / 2
		return facing(l-f.firstInside, fmt.Sprintf("rank %d", rank), fmt.Sprintf("node %d memory", f.NodeOf(rank)))
	case l >= f.firstNIC:
		index := int(l-f.firstNIC) / 2
		name := fmt.Sprintf("node %d", index/f.nics)
		if f.nics > 1 {
			name += fmt.Sprintf(" NIC %d", index%f.nics)
		}
		return facing(l-f.firstNIC, name, f.wiring.switchOf(index/f.nics))
	}
	return f.wiring.ends(l)
}

// port returns the NIC through which a rank talks to a peer.
func (f *Fabric) port(rank, peer int) port {
	s := f.seatOf(rank)
	if f.bound {
		return port{int(s.node), int(s.nic)}
	}
	return port{int(s.node), (int(s.nic) + peer) % f.nics}
}

// nicLink returns the link out of a port. The next is the link into it.
func (f *Fabric) nicLink(p port) Link { return f.firstNIC + Link(2*(p.node*f.nics+p.nic)) }

func pairOf(from, to int) uint64 { return uint64(from)<<32 | uint64(to) }

// facing orders the ends of a cable whose even link leads outwards, and whose odd link leads back.
func facing(l Link, inner, outer string) (from, to string) {
	if l%2 == 0 {
		return inner, outer
	}
	return outer, inner
}

func orLatency(own, general vtime.Time) vtime.Time {
	if own == machine.AutoLatency {
		return general
	}
	return own
}

// times returns the latency of that many links, saturating as Time.Add does.
func times(links int, each vtime.Time) vtime.Time {
	if high, low := bits.Mul64(uint64(links), uint64(each)); high == 0 && low < uint64(vtime.Never) {
		return vtime.Time(low)
	}
	return vtime.Never
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
