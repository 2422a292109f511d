package pointsto

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// hold models a method of a container such as sync.Pool or sync.Map. What goes in comes out
// with its own type and identity, so the analysis stays as precise as for a variable.
func (a *Analysis) hold(e *External) {
	in := e.Call.Caller
	given, held := e.shared, e.viewed // a callback's results join the first, and its parameters see both
	for _, arg := range e.Args[1:] {
		if _, function := arg.Type().Underlying().(*types.Signature); function {
			a.watch(a.cellOf(in, arg), func(closure Cell) { a.callHeld(e, closure) })
		} else {
			a.gather(given, arg.Type(), a.cellOf(in, arg))
		}
	}
	a.watch(a.cellOf(in, e.Args[0]), func(container Cell) {
		if a.owners[container].Kind == Box { // called through an interface
			a.watch(a.Shift(container, afterHeader), func(container Cell) { a.holdIn(e, container) })
		} else {
			a.holdIn(e, container)
		}
	})
	a.watch(held, func(target Cell) {
		a.callHeld(e, target) // a pool's New
		// Keys and old values are compared, which looks inside interfaces and no further.
		if object := a.owners[target]; object.Kind == Box {
			for i, part := range object.Parts {
				e.Reads = append(e.Reads, object.First+Cell(i))
				if part.Type != nil && types.IsInterface(part.Type) {
					a.flow(held, object.First+Cell(i))
				}
			}
		}
	})
	if result, ok := e.Call.Instr.(*ssa.Call); ok {
		a.spread(result.Type(), a.cellOf(in, result), held)
	}
}

func (a *Analysis) holdIn(e *External, container Cell) {
	a.flow(container, e.shared)
	if e.Summary.Sets {
		return
	}
	e.Reads, e.Writes = append(e.Reads, container), append(e.Writes, container)
	a.watch(container, func(target Cell) {
		// An opaque cell points to itself, and to any that it was copied from.
		own, other := a.Part(container).Type, a.Part(target).Type
		if target != container && (own == nil || other == nil || !types.Identical(own, other)) {
			a.point(e.viewed, target)
		}
	})
}

func (a *Analysis) callHeld(e *External, target Cell) {
	if object := a.owners[target]; object.Kind == Closure {
		a.callBack(e, object.Function(), object, NoCell)
	}
}
