package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// rewriteSend uses two calls, so that the channel alone decides the element
// type and the value is converted to it.
func (f *fileRewriter) rewriteSend(stmt *ast.SendStmt) {
	f.replace(stmt, text("%s.To(", f.imports.name(channelPackage)), source(stmt.Chan),
		text(").Send(%d, ", f.site(stmt.Arrow, false)), source(stmt.Value), text(")"))
}

func (f *fileRewriter) rewriteReceive(e *ast.UnaryExpr, parent ast.Node) {
	function, operands := "Receive", []part{source(e.X)}
	if results, commaOK := typeOf(f.info, e).(*types.Tuple); commaOK {
		function = "ReceiveOK"
		// The operator's second result is untyped, and no function's is.
		if assignment, ok := parent.(*ast.AssignStmt); ok && isDefined(results.At(1).Type()) && !f.hasEffects(assignment.Lhs[1]) {
			function, operands = "ReceiveAs", append(operands, text(", "), source(assignment.Lhs[1]))
		}
	}
	f.replace(e, slices.Concat([]part{text("%s.%s(%d, ", f.imports.name(channelPackage), function, f.site(e.OpPos, false))}, operands, []part{text(")")})...)
}

func isDefined(t types.Type) bool {
	_, basic := types.Unalias(t).(*types.Basic)
	return !basic
}

// rewriteSelect turns a select into a switch, which break and labels treat alike:
//
//	switch c0, c1 := channel.From(a), channel.To(b).Case(x); channel.Select(site, c0, c1) {
//	case 0: v := c0.Value; ...
//	case 1: ...
//	default: select {}
//	}
//
// The added default is never taken. It keeps the statement a terminating one.
func (f *fileRewriter) rewriteSelect(stmt *ast.SelectStmt) {
	channel := f.imports.name(channelPackage)
	function, sends := "Select", false
	var cases [][]part
	var clauses []part
	for i, clause := range stmt.Body.List {
		clause := clause.(*ast.CommClause)
		name := fmt.Sprintf("%sc%d", f.prefix, len(cases))
		label := text("case %d: ", len(cases))
		var assignment []part
		switch comm := clause.Comm.(type) {
		case nil:
			function, label = "TrySelect", text("default: ")
		case *ast.SendStmt:
			f.claimed[comm], sends = true, true
			cases = append(cases, []part{text("%s.To(", channel), source(comm.Chan), text(").Case("), source(comm.Value), text(")")})
		case *ast.ExprStmt:
			cases = append(cases, f.receiveCase(comm.X))
		case *ast.AssignStmt:
			cases = append(cases, f.receiveCase(comm.Rhs[0]))
			assignment = []part{{from: comm.Pos(), to: comm.Lhs[len(comm.Lhs)-1].End()}, text(" %s %s.Value", comm.Tok, name)}
			if len(comm.Lhs) == 2 {
				assignment = append(assignment, text(", %s.OK%s", name, asUntypedBool))
			}
			assignment = append(assignment, text("; "))
		}
		end := stmt.Body.Rbrace
		if i+1 < len(stmt.Body.List) {
			end = stmt.Body.List[i+1].Pos()
		}
		clauses = slices.Concat(clauses, []part{label}, assignment, []part{{from: clause.Colon + 1, to: end}, text("\n")})
	}
	if function == "Select" {
		clauses = append(clauses, text("default: select {}"))
	} else if len(cases) == 1 && !sends {
		function = "TryReceive"
	}
	names := numbered(f.prefix+"c", len(cases))
	header := []part{text("switch ")}
	if len(cases) > 0 {
		header = slices.Concat(header, []part{text("%s := ", names)}, commaSeparated(cases), []part{text("; ")})
	}
	header = append(header, text("%s.%s(%d, %s) { ", channel, function, f.site(stmt.Select, false), names))
	f.replace(stmt, slices.Concat(header, clauses, []part{text("}")})...)
}

func (f *fileRewriter) receiveCase(e ast.Expr) []part {
	receive := ast.Unparen(e).(*ast.UnaryExpr)
	f.claimed[receive] = true
	return []part{text("%s.From(", f.imports.name(channelPackage)), source(receive.X), text(")")}
}
