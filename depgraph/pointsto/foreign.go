package pointsto

import "go/types"

// A foreignValue is a library's value, known by its package and, unless that is nil, its type.
type foreignValue struct {
	pkg *types.Package
	typ *types.Named
}

// callForeign lets a call take on what the methods do that it may call on a library's value.
func (a *Analysis) callForeign(e *External, pkg *types.Package, t *types.Named, cell Cell) {
	if pkg == nil {
		return
	}
	value := foreignValue{pkg, t}
	writes, known := e.foreign[value]
	if !known {
		before := e.Summary
		for _, method := range before.CalledOnForeign() {
			s, exists := a.config.Summaries.OfForeign(pkg, t, method)
			if writes = writes || exists && s.Shares.Has(0); exists && !before.Covers(s) {
				e.Summary = e.Summary.Calling(s)
				a.useStates(e, s)
			}
		}
		if e.foreign == nil {
			e.foreign = map[foreignValue]bool{}
		}
		if e.foreign[value] = writes; e.Summary.AnyMethod != before.AnyMethod || len(e.Summary.Methods) != len(before.Methods) {
			// It may now call more methods of all that it has seen.
			e.examined, e.members, e.foreign, e.examinedMade = 0, nil, nil, nil
			a.examineTypes(e, e.typeArgs)
		}
	}
	if writes {
		a.point(e.shared, cell)
	}
}
