package topology_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/topology"
	"github.com/goskel/skel/simulate/vtime"
)

// On the test machine a link takes a microsecond, plus a nanosecond a byte.
const (
	perLink = vtime.Microsecond
	perByte = vtime.Nanosecond
)

// testMachine returns a machine with no overhead and only eager sends. settings are key=value, between spaces.
func testMachine(t require.TestingT, settings string) machine.Machine {
	m := machine.Star()
	for setting := range strings.FieldsSeq("network.bandwidth=1GB/s network.latency=1us mpi.overhead=0 mpi.eager_limit=1GB " + settings) {
		key, value, _ := strings.Cut(setting, "=")
		require.NoError(t, m.Set(key, value))
	}
	return m
}

func shaped(name, shape string) string {
	return "network.topology=" + name + " network.shape=" + shape + " "
}

func fabric(t *testing.T, ranks int, settings string) *topology.Fabric {
	m := testMachine(t, settings)
	require.NoError(t, m.Fits(ranks))
	return topology.New(m, ranks, 1)
}

// stops returns the places that a route passes, and checks that its links join up.
func stops(t require.TestingT, f *topology.Fabric, from, to int) []string {
	var places []string
	for _, l := range f.Route(from, to, nil) {
		start, end, _ := strings.Cut(f.Name(l), " → ")
		if places == nil {
			places = append(places, start)
		}
		require.Equal(t, places[len(places)-1], start)
		places = append(places, end)
	}
	return places
}

func TestRoutes(t *testing.T) {
	for _, c := range []struct {
		settings        string
		ranks, from, to int
		want            string
	}{
		{"", 4, 3, 1, "node 3; switch 0; node 1"},
		{"", 4, 3, 3, ""},
		{"node.ranks=2", 4, 3, 2, "rank 3; node 1 memory; rank 2"},
		{"node.ranks=4 node.nics=2", 8, 3, 6, "node 0 NIC 1; switch 0; node 1 NIC 0"},
		{"node.nics=4", 8, 1, 6, "node 1 NIC 2; switch 0; node 6 NIC 1"},
		{shaped("torus", "5x3"), 15, 0, 13, "node 0; router (0,0); router (4,0); router (3,0); router (3,2); node 13"},
		{shaped("torus", "4"), 4, 0, 2, "node 0; router (0); router (1); router (2); node 2"},
		{shaped("torus", "4"), 4, 1, 3, "node 1; router (1); router (0); router (3); node 3"},
		{shaped("torus", "5"), 4, 3, 0, "node 3; router (3); router (4); router (0); node 0"},
		{shaped("mesh", "3x2"), 6, 2, 3, "node 2; router (2,0); router (1,0); router (0,0); router (0,1); node 3"},
		{shaped("fat-tree", "2x2x2"), 8, 0, 1, "node 0; level 1 switch 0; node 1"},
		{shaped("fat-tree", "2x2x2"), 8, 0, 7,
			"node 0; level 1 switch 0; level 2 switch 1; level 3 switch 3; level 2 switch 3; level 1 switch 3; node 7"},
		{shaped("dragonfly", "1x2x3"), 6, 0, 5, "node 0; group 0 switch 0; group 0 switch 1; group 2 switch 0; group 2 switch 1; node 5"},
		{shaped("dragonfly", "1x1x3") + "network.routing=valiant", 2, 0, 1, "node 0; group 0 switch 0; group 2 switch 0; group 1 switch 0; node 1"},
	} {
		assert.Equal(t, c.want, strings.Join(stops(t, fabric(t, c.ranks, c.settings), c.from, c.to), "; "), c.settings)
	}
}

func TestEachClassOfLinkHasItsOwnRates(t *testing.T) {
	f := fabric(t, 12, shaped("dragonfly", "1x2x3")+"node.ranks=2 node.nic_bandwidth=2GB/s node.nic_latency=10ns "+
		"network.global_bandwidth=3GB/s network.global_latency=50us node.bandwidth=4GB/s node.latency=7ns")
	bandwidths := func(from, to int) (all []float64) {
		for _, l := range f.Route(from, to, nil) {
			all = append(all, f.Bandwidth(l))
		}
		return all
	}
	assert.Equal(t, []float64{2e9, 1e9, 3e9, 1e9, 2e9}, bandwidths(0, 11))
	assert.Equal(t, 52020*vtime.Nanosecond, f.Latency(0, 11))
	assert.Equal(t, []float64{4e9, 4e9}, bandwidths(0, 1))
	assert.Equal(t, 7*vtime.Nanosecond, f.Latency(0, 1))
}

func TestLatencySaturates(t *testing.T) {
	assert.Equal(t, vtime.Never, fabric(t, 9, shaped("mesh", "9")+"network.latency=2400h node.nic_latency=0").Latency(0, 8))
}

func TestNoShiftCongestsAFullFatTree(t *testing.T) {
	const ranks = 3 * 4 * 2 * 2
	f := fabric(t, ranks, shaped("fat-tree", "3x4x2")+"node.ranks=2 node.nics=2")
	for shift := range ranks {
		var used []topology.Link
		for rank := range ranks {
			used = f.Route(rank, (rank+shift)%ranks, used)
		}
		slices.Sort(used)
		assert.Len(t, slices.Compact(used), len(used), "shift %d", shift)
	}
}

func TestValiantSpreadsPairsEvenlyByTheSeed(t *testing.T) {
	m := testMachine(t, shaped("dragonfly", "40x1x6")+"network.routing=valiant")
	detours := func(seed uint64) map[string]int {
		f, counts := topology.New(m, 240, seed), map[string]int{}
		for pair := range 40 * 40 {
			counts[stops(t, f, 40+pair/40, 160+pair%40)[2]]++
		}
		return counts
	}
	counts := detours(1)
	for _, group := range []int{0, 2, 3, 5} {
		assert.InDelta(t, 400, counts[fmt.Sprintf("group %d switch 0", group)], 60)
	}
	assert.Len(t, counts, 4)
	assert.NotEqual(t, counts, detours(2))
}

func TestASmallRunOnALargeMachineHasFewLinks(t *testing.T) {
	for _, name := range machine.Presets() {
		m, err := machine.Preset(name)
		require.NoError(t, err)
		assert.Less(t, topology.New(m, 64, 1).Links(), 2000, name)
	}
}

func TestRoutingAllocatesNothing(t *testing.T) {
	for _, name := range []string{"star", "torus", "mesh", "fat-tree", "dragonfly"} {
		f := fabric(t, 1000, shaped(name, "auto")+"network.routing=valiant")
		room := make([]topology.Link, 0, 64)
		assert.Zero(t, testing.AllocsPerRun(10, func() { f.Route(1, 998, room); f.Latency(1, 998) }), name)
	}
}

func BenchmarkRoute(b *testing.B) {
	const ranks = 1 << 14
	for _, name := range []string{"star", "frontier", "summit", "fugaku"} {
		b.Run(name, func(b *testing.B) {
			m, err := machine.Preset(name)
			require.NoError(b, err)
			f, room := topology.New(m, ranks, 1), []topology.Link(nil)
			for from := 0; b.Loop(); from = (from + 1) % ranks {
				room = f.Route(from, from*7919%ranks, room[:0])
			}
		})
	}
}
