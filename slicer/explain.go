package slicer

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/depgraph/summary"
)

// ShortestChain returns the chain from a criterion to a node that matches which passes through
// the fewest lines of source. If only extras need such a node it returns one of their chains,
// and if nothing does, nil.
func (s *Slice) ShortestChain(matches func(depgraph.Node) bool) []Step {
	type visit struct {
		link
		from *visit
		line token.Position // the last that the chain has passed through
	}
	w := s.newWeb()
	done := make([]bool, len(w.nodes))
	var near, far []*visit // those that add no line to the shortest chains so far, and those that add one
	follow := func(from *visit, l link) {
		v := &visit{link: l, from: from}
		if from != nil {
			v.line = from.line
		}
		line := s.Graph.Program.Position(s.Pos(w.nodes[l.to]))
		if line.IsValid() && (line.Line != v.line.Line || line.Filename != v.line.Filename) {
			v.line, far = line, append(far, v)
		} else {
			near = append(near, v)
		}
	}
	// Of equally short chains, one that ends in an MPI call is the most telling.
	for _, communicates := range []bool{true, false} {
		for _, root := range w.roots {
			if root.why == depgraph.Communicates == communicates {
				follow(nil, root)
			}
		}
	}
	for ; len(near)+len(far) > 0; near, far = far, nil {
		for i := 0; i < len(near); i++ {
			v := near[i]
			if done[v.to] {
				continue
			}
			if done[v.to] = true; matches(w.nodes[v.to]) {
				var chain []Step
				for ; v != nil; v = v.from {
					chain = append(chain, Step{w.nodes[v.to], v.why})
				}
				slices.Reverse(chain)
				return chain
			}
			for _, l := range w.needs[v.to] {
				follow(v, l)
			}
		}
	}
	return s.firstChain(matches)
}

// firstChain returns the shortest of the recorded chains to nodes that match, or nil.
func (s *Slice) firstChain(matches func(depgraph.Node) bool) (shortest []Step) {
	for n := range s.causes {
		if !matches(n) {
			continue
		}
		chain := s.Chain(n)
		if shortest == nil || cmp.Or(cmp.Compare(len(chain), len(shortest)), cmp.Compare(s.Pos(chain[0].Node), s.Pos(shortest[0].Node))) < 0 {
			shortest = chain
		}
	}
	return shortest
}

// A Purpose is something that an original needs values for, and its skeleton does not.
type Purpose uint8

const (
	Payload Purpose = iota
	Output
	Check
)

// A Use is a place at which the original puts removed code to some purpose.
type Use struct {
	Purpose Purpose
	Pos     token.Pos
}

// Uses lists, for each purpose that a matching node serves in the original, the nearest place.
func (s *Slice) Uses(matches func(depgraph.Node) bool) (uses []Use) {
	roots := [...][]depgraph.Node{Payload: s.Graph.Payloads(), Check: slices.Concat(s.Graph.Failures()...)}
	for _, external := range s.Graph.Points.Externals {
		if isOutput(external) {
			roots[Output] = append(roots[Output], s.Graph.Entire(external.Call.Caller, external.Call.Instr)...)
		}
	}
	for purpose, claims := range roots {
		whole := newSlice(s.Graph, nil)
		for _, n := range claims {
			whole.keep(n, Cause{})
		}
		whole.close()
		if chain := whole.firstChain(matches); chain != nil {
			uses = append(uses, Use{Purpose(purpose), s.Pos(chain[0].Node)})
		}
	}
	return uses
}

func isOutput(external *pointsto.External) bool {
	if external.Summary.Role == summary.Print || external.Summary.Files&summary.Writing != 0 {
		return true
	}
	return external.Function != nil && slices.Contains([]string{"Write", "WriteString", "WriteAt"}, external.Function.Name())
}
