package prune

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/dave/dst"

	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/skeleton/internal/draft"
	"github.com/goskel/skel/slicer"
)

// dropElements leaves out the dead fields of a struct literal, and shortens a long table of zeros.
func (p pruner) dropElements(literal *dst.CompositeLit) {
	original, ok := p.Source(literal).(*ast.CompositeLit)
	if !ok || len(literal.Elts) == 0 {
		return
	}
	_, keyed := original.Elts[0].(*ast.KeyValueExpr)
	t := outline.CoreType(p.TypeOf(literal))
	if pointer, ok := t.(*types.Pointer); ok {
		t = outline.CoreType(pointer.Elem())
	}
	isDead := func(e dst.Expr) bool { return p.unit(outline.Slot, e) != nil && !p.isLive(e) }
	structure, isStruct := t.(*types.Struct)
	if isStruct && !keyed && slices.ContainsFunc(literal.Elts, isDead) {
		keyed = p.addKeys(literal, structure)
	}
	switch {
	case isStruct && keyed:
		first, last := literal.Elts[0].Decorations().Before, literal.Elts[len(literal.Elts)-1].Decorations().After
		literal.Elts = slices.DeleteFunc(literal.Elts, func(e dst.Expr) bool { return isDead(e.(*dst.KeyValueExpr).Value) })
		if n := len(literal.Elts); n > 0 {
			literal.Elts[0].Decorations().Before = max(first, literal.Elts[0].Decorations().Before)
			literal.Elts[n-1].Decorations().After = last
		}
	case slices.ContainsFunc(literal.Elts, func(e dst.Expr) bool { return !isDead(e) }):
	case !isStruct && len(literal.Elts) > slicer.Tiny:
		last := literal.Elts[len(literal.Elts)-1]
		*last.Decorations() = dst.NodeDecs{}
		literal.Elts = []dst.Expr{&dst.KeyValueExpr{Key: draft.Int(len(literal.Elts) - 1), Value: last}}
	}
}

// addKeys names the fields in a struct literal, if they all have names.
func (p pruner) addKeys(literal *dst.CompositeLit, structure *types.Struct) bool {
	if slices.ContainsFunc(slices.Collect(structure.Fields()), func(field *types.Var) bool { return field.Name() == "_" }) {
		return false
	}
	for i, value := range literal.Elts {
		pair := &dst.KeyValueExpr{Key: p.Ident(structure.Field(i)), Value: value}
		pair.Decs.NodeDecs, *value.Decorations() = *value.Decorations(), dst.NodeDecs{}
		literal.Elts[i] = pair
	}
	return true
}
