package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
)

// noteInsertions tells package maporder of a statement's assignments to maps. It must know of keys that
// may hold addresses, which differ from run to run and so are ordered by when they were inserted,
// and of any key of a map that may have an index.
func (f *fileRewriter) noteInsertions(stmt ast.Stmt, parent ast.Node, targets ...ast.Expr) {
	for _, target := range targets {
		f.ownLibraryVariable(target)
		index, ok := ast.Unparen(target).(*ast.IndexExpr)
		if !ok {
			continue
		}
		m, key := index.X, index.Index
		hasAddress, picked := f.mayHoldAddress(m, key), f.picked.holds(typeOf(f.info, m))
		if !hasAddress && !picked {
			continue
		}
		order, alone := f.imports.name(mapOrderPackage), len(targets) == 1 && standsInList(stmt, parent)
		switch {
		case !f.hasEffects(m) && hasAddress:
			f.replace(index, source(m), text("[%s.In(", order), source(m), text(").Insert("), source(key), text(")]"))
		case !f.hasEffects(m) && alone && !f.hasEffects(key): // The statement stays as the compiler likes it.
			f.replace(stmt, source(stmt), text("; if %s.Indexed(", order), source(m), text(") { %s.In(", order), source(m), text(").Touch("), source(key), text(") }"))
		case !f.hasEffects(m):
			f.replace(index, source(m), text("[%s.In(", order), source(m), text(").Touch("), source(key), text(")]"))
		case picked && alone:
			f.replace(stmt, text("{ %sm := ", f.prefix), source(m), text("; %[1]sm[%[2]s.In(%[1]sm).Touch(", f.prefix, order), source(key), text(")]"),
				part{from: target.End(), to: stmt.End()}, text(" }"))
		}
		if hasAddress && f.hasEffects(m) {
			f.noteListedKey(key)
		}
	}
}

// noteDeletion has delete and clear tell package maporder, if the map may have an index.
func (f *fileRewriter) noteDeletion(call *ast.CallExpr, parent ast.Node) {
	id, ok := ast.Unparen(call.Fun).(*ast.Ident)
	if !ok || id.Name != "delete" && id.Name != "clear" || !f.info.Types[call.Fun].IsBuiltin() {
		return
	}
	defer f.ownLibraryMap(call.Args[0])
	t := typeOf(f.info, call.Args[0])
	_, inGo := parent.(*ast.GoStmt)
	switch mixed := isUnion(t); {
	case !f.picked.holds(t) && !(mixed && len(f.picked) > 0):
	case id.Name == "delete" && !inGo && !mixed:
		f.replace(call.Fun, text("%s.In", f.imports.name(mapOrderPackage)))
		f.replaceRange(call.Args[0].End(), call.Args[1].Pos(), text(").Delete("))
	default:
		f.replace(call.Args[0], text("%s.Clearing(", f.imports.name(mapOrderPackage)), source(call.Args[0]), text(")"))
	}
}

// isUnion reports whether t is a type parameter, or a constraint, with a choice of types.
func isUnion(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Union:
		return u.Len() > 1 || isUnion(u.Term(0).Type())
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(u.EmbeddedTypes()), isUnion)
	}
	return false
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
