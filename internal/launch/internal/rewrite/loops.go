package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// rewriteRange turns a loop over a map or channel into a three-clause loop:
//
//	for it, k, v := maporder.Range(m); it.Next(&k, &v); { ... }
//
// Its variables are shared or made anew for each iteration exactly as a range
// loop's are in the file's language version.
func (f *fileRewriter) rewriteRange(stmt *ast.RangeStmt) {
	var start part
	targets := []ast.Expr{stmt.Key, stmt.Value}
	switch coreType(typeOf(f.info, stmt.X)).(type) {
	case *types.Map:
		if start = text("%s.Range(", f.imports.name(mapOrderPackage)); mayStopEarly(stmt) {
			start = text("%s.Pick(", f.imports.name(mapOrderPackage))
		}
	case *types.Chan:
		start = text("%s.Range(%d, ", f.imports.name(channelPackage), f.site(stmt.For, false))
		targets = targets[:1]
	default:
		return
	}

	var names, values []string
	var assigned [][]part
	for i, target := range targets {
		name := fmt.Sprintf("%sr%d", f.prefix, i)
		if id, _ := target.(*ast.Ident); stmt.Tok == token.DEFINE && id != nil && id.Name != "_" {
			name = id.Name
		} else if stmt.Tok == token.ASSIGN && target != nil {
			assigned, values = append(assigned, []part{source(target)}), append(values, name)
		}
		names = append(names, name)
	}
	body := []part{source(stmt.Body)}
	if len(assigned) > 0 {
		body = slices.Concat([]part{text("{ ")}, commaSeparated(assigned),
			[]part{text(" = %s; ", strings.Join(values, ", ")), source(stmt.Body), text(" }")})
	}
	f.replace(stmt, append([]part{
		text("for %sit, %s := ", f.prefix, strings.Join(names, ", ")), start, source(stmt.X),
		text("); %sit.Next(&%s); ", f.prefix, strings.Join(names, ", &")),
	}, body...)...)
}
