package slicer

import (
	"slices"

	"github.com/goskel/skel/depgraph"
)

// A web is the part of the graph that a slice holds, with its nodes numbered, for the searches
// that must see all the edges and not only the first cause of each node.
type web struct {
	nodes []depgraph.Node
	index map[depgraph.Node]int
	needs [][]link
	// roots lead to the criteria.
	roots []link
}

type link struct {
	to  int
	why depgraph.Reason
	// unless it is negative, when is a node without which the link does not apply.
	when int
}

func (s *Slice) newWeb() *web {
	w := &web{index: map[depgraph.Node]int{}}
	for _, criterion := range s.criteria {
		w.roots = append(w.roots, link{w.add(criterion.Node), criterion.Why, -1})
	}
	// Only causes know which instances have come to share their source.
	sharers := map[depgraph.Node][]depgraph.Node{}
	for _, in := range s.Graph.Points.Instances {
		for _, u := range s.VersionOf(in).units() {
			if n := depgraph.SourceOf(in, u); n.In == in && s.causes[n].Why == depgraph.SharesSource {
				sharers[s.causes[n].Needer] = append(sharers[s.causes[n].Needer], n)
			}
		}
	}
	for i := 0; i < len(w.nodes); i++ {
		var links []link
		s.Graph.Needs(w.nodes[i], func(edge depgraph.Edge) {
			switch {
			case !s.Has(edge.To):
			case edge.If == depgraph.Node{}:
				links = append(links, link{w.add(edge.To), edge.Why, -1})
			case s.Has(edge.If):
				links = append(links, link{w.add(edge.To), edge.Why, w.add(edge.If)})
			}
		})
		for _, n := range sharers[w.nodes[i]] {
			links = append(links, link{w.add(n), depgraph.SharesSource, -1})
		}
		w.needs = append(w.needs, links)
	}
	return w
}

func (w *web) add(n depgraph.Node) int {
	i, known := w.index[n]
	if !known {
		i = len(w.nodes)
		w.index[n], w.nodes = i, append(w.nodes, n)
	}
	return i
}

// reach marks what the criteria need, if the links for which cut holds are left out.
func (w *web) reach(cut func(from int, l link) bool) []bool {
	reached, waiting := make([]bool, len(w.nodes)), map[int][]link{}
	for pending := slices.Clone(w.roots); len(pending) > 0; {
		l := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch {
		case reached[l.to]:
		case l.when >= 0 && !reached[l.when]:
			waiting[l.when] = append(waiting[l.when], l)
		default:
			reached[l.to], pending = true, append(pending, waiting[l.to]...)
			for _, next := range w.needs[l.to] {
				if !reached[next.to] && !cut(l.to, next) {
					pending = append(pending, next)
				}
			}
		}
	}
	return reached
}

// derived marks the nodes whose values are made, in any number of steps, from a source.
func (w *web) derived(isSource func(depgraph.Node) bool) []bool {
	users := make([][]int, len(w.nodes))
	marked := make([]bool, len(w.nodes))
	var pending []int
	for i, n := range w.nodes {
		for _, l := range w.needs[i] {
			// An effect, such as an entry put in a map, is made from its operands and not from what leads to it.
			if n.IsData() || n.Kind == depgraph.Executes || n.Kind == depgraph.Effect && l.why == depgraph.Evaluates {
				users[l.to] = append(users[l.to], i)
			}
		}
		if marked[i] = isSource(n); marked[i] {
			pending = append(pending, i)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, user := range users[pending[0]] {
			if !marked[user] {
				marked[user], pending = true, append(pending, user)
			}
		}
	}
	return marked
}

// marks reports whether any of the nodes is in the web and has a mark.
func (w *web) marks(marked []bool, nodes []depgraph.Node) bool {
	return slices.ContainsFunc(nodes, func(n depgraph.Node) bool {
		i, known := w.index[n]
		return known && marked[i]
	})
}
