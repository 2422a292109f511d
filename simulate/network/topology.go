package network

import (
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// A Topology computes the path between two world ranks.
type Topology interface {
	Path(from, to int) Path
}

// A Path is a route as a lone message sees it.
type Path struct {
	Latency            vtime.Time
	PicosecondsPerByte float64 // on its slowest link
}

// A star joins every node to one switch. Ranks of one node bypass it.
type star struct {
	nodes           []int32 // of each rank; nil when each has its own
	inside, between Path
}

func newStar(m machine.Machine, ranks int) *star {
	s := &star{
		inside:  Path{m.Node.Latency, float64(vtime.Second) / m.Node.Bandwidth},
		between: Path{m.Network.Latency.Add(m.Network.Latency), float64(vtime.Second) / m.Network.Bandwidth},
	}
	if m.Node.Ranks > 1 {
		s.nodes = make([]int32, ranks)
		for rank := range s.nodes {
			s.nodes[rank] = int32(m.NodeOf(rank, ranks))
		}
	}
	return s
}

func (s *star) Path(from, to int) Path {
	if from == to || s.nodes != nil && s.nodes[from] == s.nodes[to] {
		return s.inside
	}
	return s.between
}
