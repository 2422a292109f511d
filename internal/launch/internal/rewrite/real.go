package rewrite

import (
	"go/ast"
	"go/types"
)

// A RealCall is a call whose changes to files are real, in source that cannot say so itself.
type RealCall struct {
	// File and Line are its place in the original.
	File string
	Line int
	// Callee is the last name in front of its arguments or, without a place, the full name of a function.
	Callee string
	// Mark is the function of package mpi/skel that the source would apply.
	Mark string
}

// markReal makes a skeleton's skel.Real and skel.RealOpens take effect, and applies them where its manifest says.
func (f *fileRewriter) markReal(call *ast.CallExpr) {
	wrap := func(e ast.Expr, mark string) {
		f.output.Keeps = true
		f.replace(e, text("%s.%s(", f.imports.taskPackage(), mark), source(e), text(")"))
	}
	fn := namedFunction(f.info, call.Fun)
	if fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == costPackage && (fn.Name() == "Real" || fn.Name() == "RealOpens") {
		wrap(call.Args[0], fn.Name())
		return
	}
	if _, callable := typeOf(f.info, call.Fun).Underlying().(*types.Signature); !callable || !f.info.Types[call.Fun].IsValue() {
		return
	}
	for _, real := range f.pkg.RealCalls {
		place := f.file.Site(f.lineOf(call.Lparen))
		if real.File == place.File && real.Line == place.Line && real.Callee == lastName(call.Fun) ||
			real.File == "" && fn != nil && real.Callee == fn.FullName() {
			wrap(call.Fun, real.Mark)
			return
		}
	}
}

func lastName(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

// markRealCalls applies markReal to a file before any other rule, so that its edits are the outer ones.
func (f *fileRewriter) markRealCalls() {
	for n := range ast.Preorder(f.file.Syntax) {
		if call, ok := n.(*ast.CallExpr); ok {
			f.markReal(call)
		}
	}
}
