package machine

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFitsNamesTheCause(t *testing.T) {
	for want, c := range map[string]struct {
		machine Machine
		ranks   int
	}{
		"network.nodes: 75265 ranks need 9409 nodes at node.ranks=8, but frontier has 9408; run at most 75264 ranks, set node.ranks=9, or set network.nodes=auto": {
			configured(t, "frontier"), 75265},
		"set network.shape=auto and network.nodes=auto":       {configured(t, "summit"), 30000},
		"network.shape: 17 ranks need 17 nodes":               {configured(t, "star", "network.topology=torus", "network.shape=4x4"), 17},
		"network.shape: 24x23x24x2x3x2 is no dragonfly":       {configured(t, "fugaku", "network.topology=dragonfly"), 1},
		"links, over the limit of 67108864":                   {configured(t, "frontier", "network.shape=1x1x1000000"), 1},
		"network.shape: a star of 1000000 with node.nics=64":  {configured(t, "star", "node.nics=64"), 1000000},
		"node.slow_node: no rank runs on node 4":              {configured(t, "star", "node.slow_node=4"), 4},
		"node.placement: n.txt places 0 ranks, but the run h": {configured(t, "star", "node.placement=file:n.txt"), 1},
	} {
		assert.ErrorContains(t, c.machine.Fits(c.ranks), want)
	}
}

func TestPresetsHoldTheirLastRank(t *testing.T) {
	for name, ranks := range map[string]int{"star": 1 << 24, "frontier": 9408 * 8, "summit": 4608 * 6, "fugaku": 158976 * 4} {
		assert.NoError(t, configured(t, name).Fits(ranks), name)
	}
}

func TestAutomaticShapesHoldTheRunWithLittleToSpare(t *testing.T) {
	for topology, want := range map[string][]int{
		StarTopology: {1024}, Torus: {16, 8, 8}, FatTree: {16, 16, 4}, Dragonfly: {4, 8, 32},
	} {
		m := configured(t, "star", "network.topology="+topology)
		assert.Equal(t, want, m.Shape(1024))
		for nodes := 1; nodes < 1<<21; nodes += 1 + nodes/50 {
			held := product(m.Shape(nodes))
			require.True(t, nodes <= held && held <= 2*nodes, "%s: %v for %d nodes", topology, m.Shape(nodes), nodes)
		}
		assert.NoError(t, m.Fits(1<<20))
	}
}

func TestPlacements(t *testing.T) {
	place := func(placement string, seed uint64) []int32 {
		return configured(t, "star", "node.ranks=3", "node.placement="+placement).Place(8, seed)
	}
	block := []int32{0, 0, 0, 1, 1, 1, 2, 2}
	assert.Equal(t, block, place(Block, 1))
	assert.Equal(t, []int32{0, 1, 2, 0, 1, 2, 0, 1}, place(RoundRobin, 1))
	assert.Equal(t, block, slices.Sorted(slices.Values(place(Random, 1))))
	assert.Equal(t, place(Random, 1), place(Random, 1))
	assert.NotEqual(t, place(Random, 1), place(Random, 2))
}
