package pointsto

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph/summary"
)

// examine calls back the methods of what is in a cell, and of any type that the cell leads to:
// a library may call a nil pointer's method, or make the value itself, as a decoder does.
func (a *Analysis) examine(e *External, cell Cell) {
	t := a.Part(cell).Type
	if t == nil || !e.Summary.AnyMethod && len(e.Summary.Methods) == 0 {
		return
	}
	a.callMethods(e, t, cell)
	if a.Part(cell).Pointer {
		a.examineInside(e, t)
	}
}

func (a *Analysis) examineInside(e *External, t types.Type) {
	var members []types.Type
	switch t := t.Underlying().(type) {
	case *types.Struct:
		if !a.isOpaque(t) {
			for field := range t.Fields() {
				members = append(members, field.Type())
			}
		}
	case *types.Map:
		members = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		members = []types.Type{t.Elem()}
	}
	for _, member := range members {
		if !slices.Contains(e.examined, member) {
			e.examined = append(e.examined, member)
			a.callMethods(e, member, NoCell)
			a.examineInside(e, member)
		}
	}
}

// callMethods calls back the methods of the value of type t at cell or, with NoCell, of one
// that the library may have made.
func (a *Analysis) callMethods(e *External, t types.Type, cell Cell) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.NumMethods() == 0 || !a.analysed(named.Obj().Pkg()) {
		return
	}
	pointer := a.pointerTo(named)
	for method := range named.Methods() {
		if method.Exported() && e.Summary.CallsBack(method.Name()) {
			if cell == NoCell && e.Summary.Shares == summary.AllArgs {
				cell = a.freshCell(e)
			}
			a.callBack(e, a.program.LookupMethod(pointer, method.Pkg(), method.Name()), nil, cell)
		}
	}
}

func (a *Analysis) pointerTo(t *types.Named) *types.Pointer {
	if a.pointers[t] == nil {
		a.pointers[t] = types.NewPointer(t)
	}
	return a.pointers[t]
}

// callBack lets the library call fn with anything it has, and do what it likes with the results.
func (a *Analysis) callBack(e *External, fn *ssa.Function, closure *Object, receiver Cell) {
	if !a.hasBody(fn) {
		// One library function handed to another: the call takes on what either may do.
		inner := summary.Of(fn.Object().(*types.Func))
		if !slices.ContainsFunc(e.Call.Externals, func(known *External) bool { return known.Function == fn.Object() }) {
			inner.MPI, inner.Holds, inner.Permutes = nil, false, false
			inner.Shares = summary.AllArgs
			a.newExternal(e.Call, fn.Object().(*types.Func), inner, e.Args)
		}
		return
	}
	binding, isNew := a.bind(e.Call, fn, closure, e)
	parameters := fn.Params
	if closure == nil {
		a.point(a.cellOf(binding.Callee, parameters[0]), receiver)
		parameters = parameters[1:]
	}
	if !isNew {
		return
	}
	for _, parameter := range parameters {
		if cell := a.cellOf(binding.Callee, parameter); cell != NoCell {
			if !e.Summary.Holds {
				a.point(e.shared, a.freshCell(e))
			}
			a.spread(parameter.Type(), cell, e.shared)
			a.spread(parameter.Type(), cell, e.viewed)
		}
	}
	a.gather(e.shared, ResultType(fn.Signature), binding.Callee.first)
}
