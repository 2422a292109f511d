package topology

import (
	"strconv"
	"strings"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// A grid is a torus or a mesh, with a router for each node. Node numbers run
// fastest along the first axis. A route corrects one axis after another, the
// first one first, and goes the shorter way round a ring.
type grid struct {
	shape []int
	// axes are those along which the run's nodes differ.
	axes    []axis
	wraps   bool
	routers int // that a route can reach

	linkBandwidth float64
	linkLatency   vtime.Time
}

type axis struct{ extent, stride int }

func newGrid(n machine.Network, shape []int, nodes int) *grid {
	g := &grid{shape: shape, wraps: n.Topology == machine.Torus, linkBandwidth: n.Bandwidth, linkLatency: n.Latency}
	stride := 1
	for _, extent := range shape {
		if extent > 1 && stride < nodes {
			g.axes = append(g.axes, axis{extent, stride})
			// Routes stay among the layers in use, unless those reach halfway round a ring.
			layers := min(ceilDiv(nodes, stride), extent)
			if g.wraps && 2*(layers-1) >= extent {
				layers = extent
			}
			g.routers = layers * stride
		}
		stride *= extent
	}
	return g
}

// Each router has two links out along each axis: forwards, then backwards.
func (g *grid) links() int { return 2 * g.routers * len(g.axes) }

// steps returns the signed number of hops from one coordinate to another.
// Exactly halfway round, even coordinates go forwards and odd ones backwards,
// so that both directions carry their share.
func (g *grid) steps(from, to, extent int) int {
	ahead := to - from
	if !g.wraps {
		return ahead
	}
	if ahead < 0 {
		ahead += extent
	}
	if 2*ahead > extent || 2*ahead == extent && from%2 == 1 {
		return ahead - extent
	}
	return ahead
}

func (g *grid) route(from, to port, _ uint64, into []Link) []Link {
	router, source, sink := from.node, from.node, to.node
	for i, a := range g.axes {
		at := source % a.extent
		hops, step, backwards := g.steps(at, sink%a.extent, a.extent), 1, 0
		if hops < 0 {
			hops, step, backwards = -hops, -1, 1
		}
		for range hops {
			into = append(into, Link(2*(router*len(g.axes)+i)+backwards))
			next := a.beside(at, step)
			router, at = router+(next-at)*a.stride, next
		}
		source, sink = source/a.extent, sink/a.extent
	}
	return into
}

// beside returns the coordinate one step from another, round the ring.
func (a axis) beside(at, step int) int {
	switch at += step; at {
	case -1:
		return a.extent - 1
	case a.extent:
		return 0
	}
	return at
}

func (g *grid) latency(from, to port, _ uint64) vtime.Time {
	hops, source, sink := 0, from.node, to.node
	for _, a := range g.axes {
		steps := g.steps(source%a.extent, sink%a.extent, a.extent)
		hops += max(steps, -steps)
		source, sink = source/a.extent, sink/a.extent
	}
	return times(hops, g.linkLatency)
}

func (g *grid) bandwidth(Link) float64 { return g.linkBandwidth }

func (g *grid) ends(l Link) (from, to string) {
	router, a := int(l)/2/len(g.axes), g.axes[int(l)/2%len(g.axes)]
	at := router / a.stride % a.extent
	next := a.beside(at, 1-2*int(l%2))
	return g.switchOf(router), g.switchOf(router + (next-at)*a.stride)
}

func (g *grid) switchOf(node int) string {
	coordinates := make([]string, len(g.shape))
	for i, extent := range g.shape {
		coordinates[i], node = strconv.Itoa(node%extent), node/extent
	}
	return "router (" + strings.Join(coordinates, ",") + ")"
}
