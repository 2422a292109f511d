package directive

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"
)

// exits lists the ifs that end in a jump out of the loop, but for those that report an error.
func (l *loop) exits(d *Directive) (exits []*ast.IfStmt, err error) {
	ast.Inspect(l.body, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.BranchStmt, *ast.ReturnStmt:
		default:
			return true
		}
		path, _ := astutil.PathEnclosingInterval(l.syntax, n.Pos(), n.End())
		for path[0] != n {
			path = path[1:]
		}
		guard, _ := path[2].(*ast.IfStmt)
		if guard != nil && (guard.Body != path[1] || guard.Body.List[len(guard.Body.List)-1] != n || guard.Pos() < l.body.Pos()) {
			guard = nil
		}
		switch {
		case !l.leaves(path) || l.reportsError(n, guard):
		case guard == nil && err == nil:
			err = d.Errorf("the loop is also left at line %d, which no if of its own decides\nput that jump at the end of an if, or write %sloop atmost %s",
				l.line(n.Pos()), Prefix, d.operands[0].text)
		case guard != nil:
			exits = append(exits, guard)
		}
		return false
	})
	return exits, err
}

// leaves reports whether the jump at the start of a path to the file's root ends the loop.
func (l *loop) leaves(path []ast.Node) bool {
	jump, ok := path[0].(*ast.BranchStmt)
	switch {
	case !ok:
		return true
	case jump.Label != nil:
		label := l.pkg.TypesInfo.Uses[jump.Label].Pos()
		inside := l.body.Pos() < label && label < l.body.End()
		return !inside && (jump.Tok != token.CONTINUE || !l.isOwnLabel(path, label))
	case jump.Tok != token.BREAK:
		return false
	}
	for _, around := range path {
		switch around.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return around == l.node
		}
	}
	return false
}

func (l *loop) isOwnLabel(path []ast.Node, label token.Pos) bool {
	for _, around := range path {
		if labeled, ok := around.(*ast.LabeledStmt); ok && labeled.Pos() == label {
			return labeled.Stmt == l.node
		}
	}
	return false
}

// reportsError reports whether a jump returns an error that is surely not nil.
func (l *loop) reportsError(jump ast.Node, guard *ast.IfStmt) bool {
	info := l.pkg.TypesInfo
	isError := func(e ast.Expr) bool {
		t := info.Types[e]
		return t.IsValue() && !t.IsNil() && types.Implements(t.Type, types.Universe.Lookup("error").Type().Underlying().(*types.Interface))
	}
	if guard != nil {
		if test, ok := ast.Unparen(guard.Cond).(*ast.BinaryExpr); ok && test.Op == token.NEQ && isError(test.X) && info.Types[test.Y].IsNil() {
			return true
		}
	}
	ret, ok := jump.(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 || !isError(ret.Results[len(ret.Results)-1]) {
		return false
	}
	switch failure := ast.Unparen(ret.Results[len(ret.Results)-1]).(type) {
	case *ast.CallExpr:
		callee := typeutil.StaticCallee(info, failure)
		return callee != nil && (callee.FullName() == "errors.New" || callee.FullName() == "fmt.Errorf")
	case *ast.Ident:
		return isGlobal(info.Uses[failure])
	case *ast.SelectorExpr:
		return isGlobal(info.Uses[failure.Sel])
	default: // A literal, say, which is no interface and so never nil.
		return !types.IsInterface(info.TypeOf(failure))
	}
}

func isGlobal(object types.Object) bool { return object.Parent() == object.Pkg().Scope() }
