package slicer

import (
	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
)

// An Activity is the most observable thing that a statement or function does.
type Activity uint8

const (
	Quiet         Activity = iota
	Synchronising          // or reading a clock
	Communicating
)

type statementIn struct {
	in   *pointsto.Instance
	unit *outline.Unit
}

// Activity returns that of a statement or function, with all that it calls.
func (s *Slice) Activity(in *pointsto.Instance, u *outline.Unit) Activity {
	return s.activity[statementIn{in, u}]
}

func (s *Slice) findActivity(observable []depgraph.Edge) {
	s.activity = map[statementIn]Activity{}
	entered := map[*pointsto.Instance]Activity{}
	var mark func(in *pointsto.Instance, instr ssa.Instruction, level Activity)
	mark = func(in *pointsto.Instance, instr ssa.Instruction, level Activity) {
		if s.dropper(depgraph.ExecutesOf(in, instr)) != nil {
			return
		}
		for u := s.Graph.Owner(instr); u != nil; u = u.Parent {
			key := statementIn{depgraph.Host(in), u}
			s.activity[key] = max(s.activity[key], level)
		}
		if entered[in] < level {
			entered[in] = level
			for _, binding := range in.Callers {
				mark(binding.Call.Caller, binding.Call.Instr, level)
			}
		}
	}
	for _, effect := range observable {
		switch effect.Why {
		case depgraph.Communicates:
			mark(effect.To.In, effect.To.Instruction(), Communicating)
		case depgraph.ReadsClock, depgraph.Synchronises:
			mark(effect.To.In, effect.To.Instruction(), Synchronising)
		}
	}
}

// computation tells the code that runs once for each element of the data from the frame
// around it, which runs about as often as the program communicates.
type computation struct {
	*Slice
	// inside holds the instances that are called from computation, or are themselves a loop or recursion.
	inside map[*pointsto.Instance]bool
}

func (s *Slice) findComputation() computation {
	c := computation{s, map[*pointsto.Instance]bool{}}
	var mark func(*pointsto.Instance)
	mark = func(in *pointsto.Instance) {
		if !c.inside[in] {
			c.inside[in] = true
			for _, call := range in.Calls {
				for _, binding := range call.Bindings {
					mark(binding.Callee)
				}
			}
		}
	}
	for _, in := range s.Graph.Points.Instances {
		if root := s.Graph.Root(in); s.isUnslicedLoop(in) || in.Recursive && root != nil && s.Activity(depgraph.Host(in), root) == Quiet {
			mark(in)
		}
		for _, call := range in.Calls {
			for _, binding := range call.Bindings {
				if c.inQuietLoop(in, s.Graph.Owner(call.Instr)) {
					mark(binding.Callee)
				}
			}
		}
	}
	return c
}

// inQuietLoop reports whether a unit is, or repeats in, a loop of its function that only computes.
func (c computation) inQuietLoop(in *pointsto.Instance, u *outline.Unit) bool {
	host := depgraph.Host(in)
	for ; u != nil; u = u.Parent {
		if u.IsLoop() && c.Activity(host, u) == Quiet && !c.IsTinyLoop(host, u) {
			return true
		}
	}
	return false
}

// has reports whether a node is part of the computation.
func (c computation) has(n depgraph.Node) bool {
	if n.In == nil {
		return false
	}
	u := n.Unit
	if instr := n.Instruction(); instr != nil {
		u = c.Graph.Owner(instr)
	}
	return c.inside[n.In] || c.inQuietLoop(n.In, u) || n.Kind == depgraph.Consumes && n.External.Summary.Permutes
}
