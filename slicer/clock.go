package slicer

import (
	"go/token"
	"slices"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/summary"
)

// dependsOnClock reports whether a clock reading flows into a value, as data.
func (s *Slice) dependsOnClock(value depgraph.Node) bool {
	visited := map[depgraph.Node]bool{value: true}
	for queue := []depgraph.Node{value}; len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; n.Kind == depgraph.Consumes && n.External.Summary.Role == summary.Clock {
			return true
		}
		s.Graph.Needs(queue[0], func(edge depgraph.Edge) {
			if edge.To.IsData() && !visited[edge.To] && !s.timeless[edge.To] {
				visited[edge.To] = true
				queue = append(queue, edge.To)
			}
		})
	}
	for n := range visited {
		s.timeless[n] = true
	}
	return false
}

// ClockBranches lists, in order, the kept conditions that depend on a clock reading.
func (s *Slice) ClockBranches() (branches []token.Pos) {
	for n := range s.causes {
		if n.Kind != depgraph.Source {
			continue
		}
		for _, test := range n.Unit.Tests {
			if in, v := s.Graph.Evaluation(n.In, test.Expr); v != nil && s.dependsOnClock(depgraph.ValueOf(in, v, 0)) {
				branches = append(branches, test.Expr.Pos())
			}
		}
	}
	slices.Sort(branches)
	return slices.Compact(branches)
}
