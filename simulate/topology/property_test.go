package topology_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/goskel/skel/internal/seeded"
	"github.com/goskel/skel/mpi"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/topology"
	"github.com/goskel/skel/simulate/vtime"
)

// drawRun draws a machine, with every link at the test machine's latency, and a run that fits it.
func drawRun(t *rapid.T) simulate.Config {
	one := func(key string, values ...string) string {
		return key + "=" + rapid.SampledFrom(values).Draw(t, key) + " "
	}
	m := testMachine(t, one("network.topology", "dragonfly", "fat-tree", "torus", "mesh", "star")+
		one("network.model", "flow", "loggp")+one("network.routing", "valiant", "minimal")+
		one("network.taper", "1", "2", "3:2", "1024")+one("network.global_links", "1", "2", "7")+
		one("node.ranks", "1", "2", "3", "8")+one("node.nics", "1", "2", "5")+
		one("node.placement", "block", "round-robin", "random", "file:drawn")+
		one("mpi.eager_limit", "0", "1MB")+one("mpi.injection_rate", "0", "1M/s")+one("mpi.overhead_per_byte", "0", "1ns/B"))
	nodes := 70
	if rapid.IntRange(0, 3).Draw(t, "automatic") < 3 {
		least, most := 1, 4
		if m.Network.Topology == machine.Dragonfly {
			least, most = 3, 3
		}
		m.Network.Shape = rapid.SliceOfN(rapid.SampledFrom([]int{3, 2, 4, 5, 1}), least, most).Draw(t, "shape")
		nodes = m.Capacity()
	}
	room := min(nodes*m.Node.Ranks, 70)
	ranks := room - rapid.IntRange(0, room-1).Draw(t, "spare")
	seed := rapid.Uint64().Draw(t, "seed")
	if m.Node.Placement == machine.File {
		for _, slot := range rand.New(rand.NewPCG(seed, 0)).Perm(nodes * m.Node.Ranks)[:ranks] {
			m.Node.PlacementList = append(m.Node.PlacementList, int32(slot%nodes))
		}
	}
	require.NoError(t, m.Fits(ranks))
	return simulate.Config{Ranks: ranks, Machine: m, Seed: seed, Compute: simulate.Modelled}
}

func TestEveryRouteIsAPathBetweenItsRanks(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		c := drawRun(t)
		f := topology.New(c.Machine, c.Ranks, c.Seed)
		for pair := 0; pair < c.Ranks*c.Ranks; pair += 1 + c.Ranks/5 {
			from, to := pair/c.Ranks, pair%c.Ranks
			route, places := f.Route(from, to, nil), stops(t, f, from, to)
			for _, l := range route {
				require.True(t, 0 <= l && int(l) < f.Links() && f.Bandwidth(l) > 0, "link %d of %d", l, f.Links())
			}
			require.Len(t, slices.Compact(slices.Sorted(slices.Values(places))), len(places), "a loop in %v", places)
			require.True(t, from == to || f.LeastLatency() <= f.Latency(from, to))
			switch {
			case from == to:
				require.Empty(t, route)
			case f.NodeOf(from) == f.NodeOf(to):
				require.Equal(t, []string{fmt.Sprint("rank ", from), fmt.Sprintf("node %d memory", f.NodeOf(to)), fmt.Sprint("rank ", to)}, places)
			default:
				require.True(t, isNode(places[0], f.NodeOf(from)) && isNode(places[len(route)], f.NodeOf(to)), "%v", places)
				require.Equal(t, vtime.Time(len(route))*perLink, f.Latency(from, to))
				least, most := switchLinks(c.Machine.Network, c.Machine.Shape(c.Ranks), f.NodeOf(from), f.NodeOf(to))
				require.True(t, least <= len(route)-2 && len(route)-2 <= most, "%v", places)
			}
		}
	})
}

func isNode(place string, node int) bool {
	name, _, _ := strings.Cut(place, " NIC")
	return name == fmt.Sprint("node ", node)
}

// switchLinks bounds the links between switches on the route from node a to node b.
func switchLinks(n machine.Network, shape []int, a, b int) (least, most int) {
	if n.Topology == machine.Dragonfly {
		switch group := shape[0] * shape[1]; {
		case a/group == b/group:
			least = min(max(a/shape[0]-b/shape[0], b/shape[0]-a/shape[0]), 1)
			return least, least
		case n.Routing == machine.Valiant && shape[2] > 2:
			return 2, 5
		}
		return 1, 3
	}
	for _, extent := range shape {
		apart := max(a%extent-b%extent, b%extent-a%extent)
		a, b = a/extent, b/extent
		switch {
		case n.Topology == machine.Mesh:
			least += apart
		case n.Topology == machine.Torus:
			least += min(apart, extent-apart)
		case n.Topology == machine.FatTree && a != b:
			least += 2
		}
	}
	return least, least
}

func TestEveryAcceptedMachineRuns(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		c := drawRun(t)
		wrong := 0
		endTimes(t, c, func(world *mpi.Comm, rank int) {
			send, got := make([]int, 100), make([]int, 100)
			send[0] = rank
			for _, shift := range []int{0, 1, c.Ranks / 2} {
				from := (rank + c.Ranks - shift%c.Ranks) % c.Ranks
				if mpi.Sendrecv(world, send, (rank+shift)%c.Ranks, 0, got, from, 0); got[0] != from {
					wrong++
				}
			}
			if mpi.Allreduce(world, send, got, mpi.Sum); got[0] != c.Ranks*(c.Ranks-1)/2 {
				wrong++
			}
		})
		require.Zero(t, wrong)
	})
}

func TestMachinesAtTheLimitsRun(t *testing.T) {
	for _, settings := range []string{
		"network.bandwidth=1e30B/s network.latency=0",
		"network.bandwidth=1B/s node.nic_bandwidth=1e30B/s node.nics=64",
		shaped("mesh", "100000"),
		shaped("torus", "2x2x2x2x2x2x2x2x2x2x2x25"),
		shaped("fat-tree", "1x1x2x2x2x2x2x2x2x2x2x200") + "network.taper=1024",
		shaped("dragonfly", "100000x1x3") + "network.routing=valiant network.global_links=1024",
	} {
		m := testMachine(t, settings+" node.placement=file:far")
		m.Node.PlacementList = []int32{0, 1, 50_000}
		require.NoError(t, m.Fits(3), settings)
		ends := deliver(t, m, 3, []message{{0, 2, 100}, {1, 2, 300}, {2, 0, 1}})
		require.GreaterOrEqual(t, ends[2], topology.New(m, 3, 0).Latency(0, 2), settings)
	}
}
