package rewrite

import (
	"go/ast"
	"slices"

	"github.com/goskel/skel/internal/launch/internal/waits"
)

// checkAssignment reports an assignment only if it alters memory. Its values stay in their function, as recover needs:
//
//	x = Storing(f(), &x, Change)
//	x, y = Two(f()).Storing(nil, &y, Change)
func (f *fileRewriter) checkAssignment(stmt *ast.AssignStmt, check waits.Check) {
	process, end := f.imports.name(processPackage), text(", %s)", f.reporter(check.Effect))
	var targets, values [][]part
	for _, value := range stmt.Rhs {
		values = append(values, []part{source(value)})
	}
	for i, target := range stmt.Lhs {
		if targets = append(targets, []part{text("nil")}); !slices.Contains(check.Targets, i) {
			continue
		}
		if targets[i] = []part{text("&("), source(target), text(")")}; len(values) == len(stmt.Lhs) {
			function := "Storing"
			if slices.Contains(check.Renewed, i) {
				function = "Renewing"
			}
			values[i] = slices.Concat([]part{text("%s.%s(", process, function)}, values[i], []part{text(", ")}, targets[i], []part{end})
		}
	}
	if len(values) < len(targets) {
		results := text("%s.%s(", process, map[int]string{2: "Two", 3: "Three"}[len(targets)])
		values[0] = slices.Concat([]part{results}, values[0], []part{text(").Storing(")}, commaSeparated(targets), []part{end})
	}
	left := part{from: stmt.Pos(), to: stmt.Lhs[len(stmt.Lhs)-1].End()}
	f.replace(stmt, append([]part{left, text(" = ")}, commaSeparated(values)...)...)
}

// checkCall reports a call only if it alters the slice in its first argument:
//
//	append(s, Appending(s, x, Change))
//	Rewritten(Snapshot(s), slices.DeleteFunc(s, f), Change)
func (f *fileRewriter) checkCall(call *ast.CallExpr, check waits.Check) {
	process, slice, end := f.imports.name(processPackage), source(call.Args[0]), text(", %s)", f.reporter(check.Effect))
	if f.info.Types[call.Fun].IsBuiltin() {
		f.replace(call, source(call.Fun), text("("), slice, text(", %s.Appending(", process), slice, text(", "), source(call.Args[1]), end, text(")"))
	} else {
		f.replace(call, text("%[1]s.Rewritten(%[1]s.Snapshot(", process), slice, text("), "), source(call), end)
	}
}
