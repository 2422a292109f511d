package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// rewriteGo evaluates the operands of a go statement into temporaries, and
// starts a task that makes the call:
//
//	{ t0 := f; t1 := x; process.Go(site, func() { t0(t1, 2) }) }
func (f *fileRewriter) rewriteGo(stmt *ast.GoStmt) {
	call := stmt.Call
	f.claimed[call] = true
	site := f.site(call.Lparen, f.callees.of(f.info, call) == reachesNetwork)

	h := hoister{fileRewriter: f}
	function := h.hoist(call.Fun)
	var arguments [][]part
	for _, argument := range call.Args {
		arguments = append(arguments, h.hoist(argument))
	}
	closing := ") }) }"
	if call.Ellipsis.IsValid() {
		closing = "..." + closing
	}
	f.replace(stmt, slices.Concat(
		[]part{text("{ ")}, h.statements,
		[]part{text("%s.Go(%d, func() { ", f.imports.taskPackage(), site)}, function,
		[]part{text("(")}, commaSeparated(arguments), []part{text("%s", closing)},
	)...)
}

// A hoister moves the evaluation of expressions into earlier statements.
type hoister struct {
	*fileRewriter
	statements []part
}

// hoist returns an expression with the type that e has and the value that it
// had when the statements ran.
func (h *hoister) hoist(e ast.Expr) []part {
	tv := h.info.Types[e]
	if tv.Value != nil || tv.IsNil() || h.isStaticFunction(e) {
		return []part{source(e)}
	}
	if !h.isUntyped(e) {
		return []part{text("%s", h.temporary(e))}
	}
	if basic, ok := coreType(typeOf(h.info, e)).(*types.Basic); ok && basic.Info()&types.IsBoolean != 0 {
		return []part{text("%s%s", h.temporary(e), asUntypedBool)}
	}
	// What remains is arithmetic on a shifted constant. It stays, and its typed operands move.
	switch e := e.(type) {
	case *ast.ParenExpr:
		return slices.Concat([]part{text("(")}, h.hoist(e.X), []part{text(")")})
	case *ast.UnaryExpr:
		return append([]part{text(" %s", e.Op)}, h.hoist(e.X)...)
	case *ast.BinaryExpr:
		return slices.Concat(h.hoist(e.X), []part{text(" %s ", e.Op)}, h.hoist(e.Y))
	}
	return []part{source(e)}
}

// temporary evaluates e and returns the name, or names, that hold its value.
func (h *hoister) temporary(e ast.Expr) string {
	count := 1
	if tuple, ok := typeOf(h.info, e).(*types.Tuple); ok {
		count = tuple.Len()
	}
	names := numbered(fmt.Sprintf("%st%d_", h.prefix, len(h.statements)), count)
	h.statements = append(h.statements, text("%s := ", names), source(e), text("; "))
	return names
}
