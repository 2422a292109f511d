package depgraph

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/depgraph/summary"
)

// findGuarded finds the instances that run under a recover which lets the program go on (rule 5).
func (g *Graph) findGuarded() {
	g.guarded = map[*pointsto.Instance]bool{}
	var guard func(*pointsto.Instance)
	guard = func(in *pointsto.Instance) {
		if g.guarded[in] {
			return
		}
		g.guarded[in] = true
		for _, call := range in.Calls {
			if _, ownStack := call.Instr.(*ssa.Go); !ownStack {
				for _, binding := range call.Bindings {
					guard(binding.Callee)
				}
			}
		}
	}
	var guardDeferrers func(*pointsto.Instance)
	guardDeferrers = func(in *pointsto.Instance) {
		for _, binding := range in.Callers {
			caller := binding.Call.Caller
			if _, deferred := binding.Call.Instr.(*ssa.Defer); deferred {
				guard(Host(caller))
			} else if caller.Fn.Syntax() == nil && caller != in { // a wrapper is invisible to recover
				guardDeferrers(caller)
			}
		}
	}
	for _, in := range g.Points.Instances {
		for instr := range Instructions(in.Fn) {
			if g.resumes(in, instr) {
				guardDeferrers(in)
			}
		}
	}
}

// resumes reports whether the instruction is a recover after which the program may go on.
func (g *Graph) resumes(in *pointsto.Instance, instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	if !ok || pointsto.Builtin(call) != "recover" {
		return false
	}
	block := call.Block()
	branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If)
	if !ok {
		return true
	}
	test, ok := branch.Cond.(*ssa.BinOp)
	if !ok || !isConstant(test.Y) || !g.holdsOnly(test.X, call) {
		return true
	}
	recovered := block.Succs[0]
	if test.Op == token.EQL {
		recovered = block.Succs[1]
	}
	return !g.alwaysFails(in, recovered, map[blockIn]bool{})
}

// holdsOnly reports whether v is the value x, directly or by way of a variable.
func (g *Graph) holdsOnly(v, x ssa.Value) bool {
	if load, ok := v.(*ssa.UnOp); ok {
		stores, zero, _ := g.Reaching(load)
		return !zero && len(stores) == 1 && stores[0].Val == x
	}
	return v == x
}

// alwaysFails reports whether every path from the block panics or ends the run in failure.
func (g *Graph) alwaysFails(in *pointsto.Instance, block *ssa.BasicBlock, known map[blockIn]bool) bool {
	key := blockIn{in, block}
	if fails, ok := known[key]; ok {
		return fails
	}
	known[key] = false // a loop may never end
	fails := slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool {
		switch instr.(type) {
		case *ssa.Panic:
			return true
		case *ssa.Call:
			call := in.Call(instr)
			return call != nil && len(call.Bindings)+len(call.Externals) > 0 &&
				!slices.ContainsFunc(call.Externals, func(e *pointsto.External) bool { return !g.fails(e) }) &&
				!slices.ContainsFunc(call.Bindings, func(b *pointsto.Binding) bool {
					return b.Via == nil && !g.alwaysFails(b.Callee, b.Callee.Fn.Blocks[0], known)
				})
		}
		return false
	}) || len(block.Succs) > 0 && !slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool {
		return !g.alwaysFails(in, next, known)
	})
	known[key] = fails
	return fails
}

// fails reports whether a library call panics or ends the run in failure.
func (g *Graph) fails(external *pointsto.External) bool {
	switch external.Summary.Role {
	case summary.Abort, summary.Panic:
		return true
	case summary.Exit:
		return !g.constantsOf(external.Call.Caller, external.Args[0]).overlap(constants{0})
	}
	return false
}

// decidesPanic reports whether a recovered panic may start at the instruction.
func (g *Graph) decidesPanic(in *pointsto.Instance, instr ssa.Instruction) bool {
	if !g.guarded[in] {
		return false
	}
	site, ok := instr.(ssa.CallInstruction)
	if !ok {
		_, iterates := instr.(*ssa.Range)
		return mayPanic(instr) && !iterates && (instr.Pos().IsValid() || !isPanic(instr))
	}
	call := in.Call(instr)
	if call == nil {
		return pointsto.Builtin(instr) == "panic" || pointsto.Builtin(instr) == "delete" || pointsto.Builtin(instr) == "ssa:wrapnilchk"
	}
	return site.Common().StaticCallee() == nil || slices.ContainsFunc(call.Externals, func(e *pointsto.External) bool {
		return !e.Summary.Total && !g.PrintsOnly(e) && e.Summary.Role != summary.Abort
	})
}

func isPanic(instr ssa.Instruction) bool {
	_, ok := instr.(*ssa.Panic)
	return ok
}

// Recovers reports whether the program may go on after a panic.
func (g *Graph) Recovers() bool { return len(g.guarded) > 0 }
