package waits

import (
	"go/ast"
	"slices"
)

// mostFunctions bounds the search for a way in which a loop could end itself.
const mostFunctions = 32

// findStuckLoops returns the for statements in which nothing that decides is ever assigned a
// new value. One that gets past its first trips is waiting for another task to set a plain variable.
func (p *program) findStuckLoops() map[*ast.ForStmt]bool {
	stuck := map[*ast.ForStmt]bool{}
	for _, fn := range p.functions {
		for _, stmt := range fn.whiles {
			if loop, ok := stmt.(*ast.ForStmt); ok && !isCounted(fn, loop) {
				if isStuck, certain := p.isStuck(fn, loop); isStuck {
					stuck[loop] = certain
				}
			}
		}
	}
	return stuck
}

// isCounted rules out most loops at little cost.
func isCounted(fn *function, loop *ast.ForStmt) bool {
	post, isIncDec := loop.Post.(*ast.IncDecStmt)
	condition, isBinary := loop.Cond.(*ast.BinaryExpr)
	return isIncDec && isBinary && namedVariable(fn.pkg.Info, post.X) == namedVariable(fn.pkg.Info, condition.X)
}

func (p *program) isStuck(fn *function, stmt *ast.ForStmt) (stuck, certain bool) {
	loop := &Loop{Head: stmt, function: fn, body: []ast.Stmt{stmt.Body}}
	loop.step = p.newBuilder(fn, false).loop(stmt, stmt, nil)
	f := p.emptyFlow(func(callee *function) []*step {
		if callee.allSteps == nil {
			callee.allSteps = p.newBuilder(callee, false).list(callee.body.List)
		}
		return callee.allSteps
	})
	course := new(place)
	f.add(fn, []*step{loop.step}, course, course)
	f.need(course, loop.step.value...)
	if stmt.Cond == nil && !loop.step.mayJump {
		p.ceaseless[stmt] = len(stmt.Body.List) > 0 || stmt.Post != nil
		return true, true
	}
	if ends, _ := f.mayEnd(loop, course); ends {
		return false, false
	}
	complete := f.addFunctions(mostFunctions)
	ends, opaque := f.mayEnd(loop, course)
	return !ends, complete && !opaque
}

// mayEnd reports whether the loop, with the functions added so far, could alter what its course
// depends on, and whether it runs unknown code that might.
func (f *flow) mayEnd(loop *Loop, course *place) (ends, opaque bool) {
	clear(f.decides)
	f.roots = []*place{course} // Only the way out counts, and not what panics or other tasks could notice.
	f.solve()
	readsMemory := false
	for class := range f.read {
		readsMemory = readsMemory || f.decides[class]
	}
	ends = f.decides[f.place(worldKey)] || slices.ContainsFunc(f.usages(loop), func(u *usage) bool { return u.carried && f.variable(u).Decides })
	visit := func(s *step) bool {
		opaque = opaque || s.opaque && readsMemory
		ends = ends || slices.ContainsFunc(s.writes, func(w write) bool { return f.effectOfWrite(w) == Change })
		return !ends
	}
	all([]*step{loop.step}, visit)
	for _, callee := range f.functions[:f.added] {
		all(callee.allSteps, visit)
	}
	return ends, opaque
}
