package slicer

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/depgraph/summary"
)

// An Unsteadiness is a place where something other than its arguments has a say in what a program does.
type Unsteadiness struct {
	Pos  token.Pos
	What string
}

// Unsteady lists the places where the original, of which s is the exact slice, could go another
// way than the skeleton that replays a run of it.
func (s *Slice) Unsteady(replaying *Slice) (places []Unsteadiness) {
	for _, n := range replaying.newWeb().nodes {
		if replaying.readsInput(n) {
			places = append(places, Unsteadiness{replaying.Pos(n), "reads input that is not in the recording"})
		}
	}
	if replayed := replaying.Replayed(); len(replayed) > 0 {
		places = append(places, s.timed()...)
		w := s.newWeb()
		clocked := w.derived(func(n depgraph.Node) bool {
			return n.Kind == depgraph.Consumes && n.External.Summary.Role == summary.Clock
		})
		for _, slot := range replayed {
			for _, host := range replaying.Graph.Hosts(slot.Func) {
				if in, v := s.Graph.Evaluation(host, slot.Node.(ast.Expr)); w.marks(clocked, []depgraph.Node{depgraph.ValueOf(in, v, 0)}) {
					places = append(places, Unsteadiness{slot.Pos(), "depends on a clock"})
				}
			}
		}
	}
	slices.SortFunc(places, func(a, b Unsteadiness) int { return cmp.Compare(a.Pos, b.Pos) })
	return slices.DeleteFunc(slices.Compact(places), func(u Unsteadiness) bool { return !u.Pos.IsValid() })
}

// timed lists the places where timing or the machine has a say.
func (s *Slice) timed() (places []Unsteadiness) {
	for _, pos := range s.ClockBranches() {
		places = append(places, Unsteadiness{pos, "depends on a clock"})
	}
	for _, external := range s.Graph.Points.Externals {
		if what, n := s.Graph.Unsteady(external), depgraph.ConsumesOf(external); what != "" && s.Has(n) {
			places = append(places, Unsteadiness{s.Pos(n), what})
		}
	}
	for _, criterion := range s.criteria {
		_, starts := criterion.Node.At.(*ssa.Go)
		_, selects := criterion.Node.At.(*ssa.Select)
		call := criterion.Node.In.Call(criterion.Node.Instruction())
		if starts || selects || call != nil && slices.ContainsFunc(call.Externals, startsGoroutine) {
			places = append(places, Unsteadiness{s.Pos(criterion.Node), "lets goroutines take turns"})
		}
	}
	return places
}

func startsGoroutine(e *pointsto.External) bool {
	return e.Summary.Role == summary.Synchronise && (e.Function.Name() == "Go" || e.Function.Name() == "AfterFunc")
}

func (s *Slice) readsInput(n depgraph.Node) bool {
	return n.Kind == depgraph.Consumes && s.Graph.ReadsInput(n.External)
}
