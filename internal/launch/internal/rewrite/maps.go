package rewrite

import (
	"go/ast"
	"go/types"
)

// noteInsertion tells package maporder of an assignment to a map whose keys
// may hold addresses. Addresses differ from run to run, so such keys are
// ordered by when they were inserted.
func (f *fileRewriter) noteInsertion(target ast.Expr) {
	index, ok := ast.Unparen(target).(*ast.IndexExpr)
	if !ok || !f.mayHoldAddress(index.X, index.Index) {
		return
	}
	if f.hasEffects(index.X) {
		f.noteListedKey(index.Index)
		return
	}
	f.replace(index, source(index.X), text("[%s.In(", f.imports.name(mapOrderPackage)), source(index.X),
		text(").Insert("), source(index.Index), text(")]"))
}

// noteListedKeys does the same for a map literal.
func (f *fileRewriter) noteListedKeys(literal *ast.CompositeLit) {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && f.mayHoldAddress(literal, pair.Key) {
			if elided, ok := pair.Key.(*ast.CompositeLit); !ok || elided.Type != nil {
				f.noteListedKey(pair.Key)
			}
		}
	}
}

func (f *fileRewriter) noteListedKey(key ast.Expr) {
	f.replace(key, text("%s.Listed(", f.imports.name(mapOrderPackage)), source(key), text(")"))
}

// mayHoldAddress reports whether m is a map and key may hold an address.
func (f *fileRewriter) mayHoldAddress(m, key ast.Expr) bool {
	_, isMap := coreType(typeOf(f.info, m)).(*types.Map)
	return isMap && !f.isUntyped(key) && !isPlainValue(typeOf(f.info, key))
}

// hasEffects reports whether evaluating e twice differs from evaluating it once.
func (f *fileRewriter) hasEffects(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr, *ast.CompositeLit:
			return true
		case ast.Expr:
			if f.runsCode(n) {
				return true
			}
		}
	}
	return false
}
