package machine

import (
	"math/rand/v2"
	"slices"
)

// Nodes returns how many nodes a run of that many ranks spans: one more than
// the highest that holds a rank.
func (m Machine) Nodes(ranks int) int {
	if m.Node.Placement == File {
		return int(slices.Max(m.Node.PlacementList[:ranks])) + 1
	}
	return ceilDiv(ranks, m.Node.Ranks)
}

// FullestNode returns the most ranks that share a node. The run must be one that Fits accepts.
func (m Machine) FullestNode(ranks int) int {
	switch m.Node.Placement {
	case File:
		held, most := map[int32]int{}, 0
		for _, node := range m.Node.PlacementList[:ranks] {
			held[node]++
			most = max(most, held[node])
		}
		return most
	case RoundRobin:
		return ceilDiv(ranks, m.Nodes(ranks))
	}
	return min(m.Node.Ranks, ranks)
}

// Place returns the node of each rank. The run must be one that Fits accepts.
func (m Machine) Place(ranks int, seed uint64) []int32 {
	if m.Node.Placement == File {
		return slices.Clone(m.Node.PlacementList[:ranks])
	}
	placed, nodes := make([]int32, ranks), m.Nodes(ranks)
	for rank := range placed {
		if m.Node.Placement == RoundRobin {
			placed[rank] = int32(rank % nodes)
		} else {
			placed[rank] = int32(rank / m.Node.Ranks)
		}
	}
	if m.Node.Placement == Random {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(ranks, func(i, j int) { placed[i], placed[j] = placed[j], placed[i] })
	}
	return placed
}
