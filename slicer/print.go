package slicer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/internal/program"
)

// keepChecks keeps each failure whose condition needs only kept values, with the message that
// explains it (rule 5).
func (s *Slice) keepChecks() {
	limit := func(n depgraph.Node) bool { return s.IsWork(n) || s.isNewNumber(n) }
	explained := map[depgraph.Node]bool{}
	for _, failure := range s.Graph.Failures() {
		if !s.Try(limit, depgraph.Checks, failure) {
			continue
		}
		in, instr := failure.In, failure.Instruction()
		for s.Graph.Root(in) == nil && len(in.Callers) == 1 { // out of an adapter's Abort
			in, instr = in.Callers[0].Call.Caller, in.Callers[0].Call.Instr
		}
		if u := s.Graph.Owner(instr); u != nil {
			explained[depgraph.SourceOf(in, u.Stmt)] = true
		}
	}
	for _, p := range s.prints() {
		if leadsTo(p, explained, s.Graph.Outline) {
			s.Try(limit, depgraph.Checks, s.wholeOf(p)...)
		}
	}
}

// A printing is a call in sliced source that does nothing but print.
type printing struct {
	call *pointsto.Call
	unit *outline.Unit
}

func (s *Slice) prints() (prints []printing) {
	for _, in := range s.Graph.Points.Instances {
		if s.Graph.Root(in) == nil || !s.Has(depgraph.RunsOf(depgraph.Host(in))) {
			continue
		}
		for _, call := range in.Calls {
			if u := s.Graph.Owner(call.Instr); u != nil && u.Kind == outline.Call && s.printsOnly(call) {
				prints = append(prints, printing{call, u})
			}
		}
	}
	return prints
}

func (s *Slice) printsOnly(call *pointsto.Call) bool {
	if len(call.Externals) == 1 {
		return s.Graph.PrintsOnly(call.Externals[0])
	}
	// Some bindings have functions that print on one rank.
	callee := call.Instr.(ssa.CallInstruction).Common().StaticCallee()
	return callee != nil && callee.Signature.Variadic() && strings.Contains(callee.Name(), "Print") &&
		s.Graph.Package(callee) != nil && s.Graph.Program.Kind(s.Graph.Package(callee)) == program.Adapter
}

// leadsTo reports whether a print lies in a branch that goes on to one of the failures.
func leadsTo(p printing, failures map[depgraph.Node]bool, o *outline.Outline) bool {
	for u := p.unit.Stmt; u.Parent.Kind != outline.Func; u = u.Parent {
		var siblings []ast.Stmt
		switch parent := u.Parent.Node.(type) {
		case *ast.IfStmt:
			siblings = parent.Body.List
		case *ast.CaseClause:
			siblings = parent.Body
		case *ast.BlockStmt:
			siblings = parent.List
		}
		if n := len(siblings); n > 0 && u.Pos() < siblings[n-1].Pos() && u.Pos() >= siblings[0].Pos() &&
			failures[depgraph.SourceOf(p.call.Caller, o.Unit(outline.Statement, siblings[n-1]))] {
			return true
		}
	}
	return false
}

// wholeOf lists what it takes for a print to say what it does in the original.
func (s *Slice) wholeOf(p printing) []depgraph.Node {
	nodes := []depgraph.Node{depgraph.SourceOf(p.call.Caller, p.unit)}
	var gather func(call *pointsto.Call)
	gather = func(call *pointsto.Call) {
		for _, external := range call.Externals {
			nodes = append(nodes, depgraph.ConsumesOf(external))
		}
		for _, binding := range call.Bindings {
			if binding.Via == nil && s.Graph.Root(binding.Callee) == nil && !binding.Callee.Recursive {
				for _, inner := range binding.Callee.Calls {
					gather(inner)
				}
			}
		}
	}
	gather(p.call)
	return nodes
}

// keepReports keeps each print of a time that the program took itself, with those of its other
// arguments that come for free (rule 6).
func (s *Slice) keepReports() {
	for _, p := range s.prints() {
		in, call := p.call.Caller, p.unit.Node.(*ast.CallExpr)
		signature := p.call.Instr.(ssa.CallInstruction).Common().Signature()
		fixed := signature.Params().Len() - 1
		if !signature.Variadic() || call.Ellipsis.IsValid() || slices.Contains(p.unit.Slots, nil) {
			continue
		}
		var timers, others [][]depgraph.Node
		leading := []depgraph.Node{depgraph.SourceOf(in, p.unit)}
		for i, slot := range p.unit.Slots {
			nodes := []depgraph.Node{depgraph.SourceOf(in, slot)}
			at, v := s.Graph.Evaluation(depgraph.Host(in), call.Args[i])
			if v != nil {
				nodes = append(nodes, depgraph.ValueOf(at, v, 0))
			}
			switch {
			case i < fixed:
				leading = append(leading, nodes...)
			case v != nil && !isPlain(v.Type()):
			case v != nil && s.dependsOnClock(nodes[1]):
				timers = append(timers, nodes)
			default:
				others = append(others, nodes)
			}
		}
		reports := false
		for _, timer := range timers {
			reports = s.Try(s.isBulkWork, depgraph.Reports, slices.Concat(leading, timer)...) || reports
		}
		if reports {
			s.reports[p.unit] = true
			for _, other := range others {
				s.Try(s.IsWork, depgraph.Reports, other...)
			}
		}
	}
}

// IsReport reports whether a call is a print that is kept for the timers among its arguments.
func (s *Slice) IsReport(call *outline.Unit) bool { return s.reports[call] }

// isPlain reports whether printing a value reads nothing else, and calls none of the program's methods.
func isPlain(t types.Type) bool {
	named, isNamed := types.Unalias(t).(*types.Named)
	_, basic := t.Underlying().(*types.Basic)
	return basic && (!isNamed || named.NumMethods() == 0 || named.Obj().Pkg().Path() == "time")
}
