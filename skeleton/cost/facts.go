package cost

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
)

// facts is what the planner has worked out about one instance.
type facts struct {
	variables map[token.Pos][]*ssa.Alloc
	// The rest is set for hosts only, and covers the bodies of their range-over-func loops.
	instructions map[*outline.Unit][]placed // by statement, without the statements inside it
	heavy        map[*outline.Unit]bool     // the statements that hold work of no fixed size
	weighed      bool
}

// A placed instruction is one in a particular instance.
type placed struct {
	in    *pointsto.Instance
	instr ssa.Instruction
}

func (p *planner) factsOf(in *pointsto.Instance) *facts {
	if f := p.facts[in]; f != nil {
		return f
	}
	f := &facts{variables: map[token.Pos][]*ssa.Alloc{}, instructions: map[*outline.Unit][]placed{}, heavy: map[*outline.Unit]bool{}}
	p.facts[in] = f
	for instr := range depgraph.Instructions(in.Fn) {
		if alloc, ok := instr.(*ssa.Alloc); ok {
			f.variables[alloc.Pos()] = append(f.variables[alloc.Pos()], alloc)
		}
	}
	var gather func(*pointsto.Instance)
	gather = func(in *pointsto.Instance) {
		for instr := range depgraph.Instructions(in.Fn) {
			if u := p.graph.Owner(instr); u != nil && u.Stmt != nil {
				f.instructions[u.Stmt] = append(f.instructions[u.Stmt], placed{in, instr})
			}
		}
		for _, loop := range in.Loops {
			gather(loop)
		}
	}
	gather(in)
	return f
}

// isHeavy reports whether a statement or function may do work of no fixed size.
func (p *planner) isHeavy(in *pointsto.Instance, u *outline.Unit) bool {
	f := p.factsOf(in)
	if f.weighed {
		return f.heavy[u]
	}
	f.weighed = true
	f.heavy[p.graph.Root(in)] = in.Recursive
	for statement, instructions := range f.instructions {
		for around := statement; around != nil; around = around.Parent {
			if around.IsLoop() && !p.slice.IsTinyLoop(in, around) {
				f.markHeavy(around)
			}
		}
		for _, at := range instructions {
			if p.callsHeavy(at) || p.bulkOperand(at) != nil {
				f.markHeavy(statement)
			}
		}
	}
	return f.heavy[u]
}

func (f *facts) markHeavy(u *outline.Unit) {
	for ; u != nil; u = u.Parent {
		f.heavy[u] = true
		if u.Owner != nil {
			f.heavy[u.Owner] = true
		}
	}
}

func (p *planner) callsHeavy(at placed) bool {
	heavy := false
	for _, binding := range p.callees(at) {
		heavy = p.isHeavy(binding.Callee, p.graph.Root(binding.Callee)) || heavy
	}
	return heavy
}

// callees lists the sliced functions that an instruction may call, seen through wrappers.
func (p *planner) callees(at placed) (bindings []*pointsto.Binding) {
	call := at.in.Call(at.instr)
	if call == nil {
		return nil
	}
	for _, binding := range call.Bindings {
		callee := binding.Callee
		switch {
		case pointsto.IsLoopBody(callee.Fn), binding.Via != nil && callee.Closure == nil:
		case p.graph.Root(callee) != nil:
			bindings = append(bindings, binding)
		case callee.Fn.Syntax() == nil && !callee.Recursive:
			for _, inner := range callee.Calls {
				bindings = append(bindings, p.callees(placed{callee, inner.Instr})...)
			}
		}
	}
	return bindings
}

// children lists the statements directly inside a statement or function, in groups of which
// at most one runs each time. An init or post statement is in none.
func (p *planner) children(u *outline.Unit) (groups [][]*outline.Unit) {
	group := func(list ...ast.Stmt) {
		var units []*outline.Unit
		for _, stmt := range list {
			_, stmt = outline.Unlabel(stmt)
			units = append(units, p.graph.Outline.Unit(outline.Statement, stmt))
		}
		groups = append(groups, units)
	}
	clauses := func(body *ast.BlockStmt) {
		for _, clause := range body.List {
			group(clause)
		}
	}
	switch s := u.Node.(type) {
	case *ast.FuncDecl:
		group(s.Body.List...)
	case *ast.FuncLit:
		group(s.Body.List...)
	case *ast.BlockStmt:
		group(s.List...)
	case *ast.ForStmt:
		group(s.Body.List...)
	case *ast.RangeStmt:
		group(s.Body.List...)
	case *ast.CaseClause:
		group(s.Body...)
	case *ast.CommClause:
		group(s.Body...)
	case *ast.IfStmt:
		group(s.Body.List...)
		if s.Else != nil {
			group(s.Else)
		} else {
			group()
		}
	case *ast.SwitchStmt:
		clauses(s.Body)
	case *ast.TypeSwitchStmt:
		clauses(s.Body)
	case *ast.SelectStmt:
		clauses(s.Body)
	}
	return groups
}

// header lists the instructions that a statement runs once, before any statement inside it.
func (p *planner) header(in *pointsto.Instance, u *outline.Unit) (instructions []placed) {
	parts := []ast.Node{u.Node}
	switch s := u.Node.(type) {
	case *ast.IfStmt:
		parts = append(parts, s.Init)
	case *ast.SwitchStmt:
		parts = append(parts, s.Init)
	case *ast.TypeSwitchStmt:
		parts = append(parts, s.Init)
	case *ast.ForStmt:
		parts = []ast.Node{s.Init}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			parts = append(parts, spec)
		}
	}
	for _, part := range parts {
		instructions = append(instructions, p.factsOf(in).instructions[p.graph.Outline.Unit(outline.Statement, part)]...)
	}
	return instructions
}
