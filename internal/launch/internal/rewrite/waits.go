package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/goskel/skel/internal/launch/internal/waits"
)

const simulatePackage = runtimeModule + "/simulate"

func findWaits(packages []*Package) *waits.Plan {
	var own []*waits.Package
	for _, pkg := range packages {
		if pkg.Role == Private {
			continue
		}
		analysed := &waits.Package{Types: pkg.Types, Info: pkg.Info, Trusted: pkg.Role == Adapter}
		for _, file := range pkg.Files {
			analysed.Files = append(analysed.Files, file.Syntax)
		}
		own = append(own, analysed)
	}
	return waits.Find(own)
}

func (f *fileRewriter) handle(loop *waits.Loop) string {
	return fmt.Sprintf("%sloop%d", f.prefix, loop.Handle)
}

// reporter names the function that reports an effect.
func (f *fileRewriter) reporter(effect waits.Effect) string {
	if effect == waits.Stir {
		return f.imports.name(processPackage) + ".Stir"
	}
	return f.imports.name(processPackage) + ".Change"
}

// surroundForWaits adds what the plan of waits puts before or after n. Other rules apply inside that.
func (f *fileRewriter) surroundForWaits(n, parent ast.Node) {
	mark, marked := f.waits.Marks[n]
	stmt, isStatement := n.(ast.Stmt)
	if !isStatement {
		if marked {
			f.replace(n, text("(%s()%s && ", f.reporter(mark.Effect), asUntypedBool), source(n), text(")"))
		}
		return
	}
	var before, after []part
	for _, loop := range f.waits.LeaveBefore[stmt] {
		before = append(before, text("%s.Leave(); ", f.handle(loop)))
	}
	switch {
	case mark.If != nil:
		before = append(before, text("if "), source(mark.If), text(" { %s() }; ", f.reporter(mark.Effect)))
	case mark.NotEmpty != nil:
		before = append(before, text("for range "), source(mark.NotEmpty), text(" { %s(); break }; ", f.reporter(mark.Effect)))
	case marked:
		before = append(before, text("%s(); ", f.reporter(mark.Effect)))
	}
	for _, loop := range f.waits.LeaveAfter[stmt] {
		after = append(after, text("; %s.Leave()", f.handle(loop)))
	}

	needsBraces := false
	switch parent := parent.(type) {
	case *ast.IfStmt:
		needsBraces = parent.Else == stmt
	case *ast.LabeledStmt:
		before = append(f.head(parent), before...)
	case *ast.FuncDecl, *ast.FuncLit, *ast.ForStmt, *ast.RangeStmt:
		if body, ok := stmt.(*ast.BlockStmt); ok {
			before, needsBraces = f.head(parent), true
			if n := f.waits.Handles[body]; n > 0 {
				before = slices.Insert(before, 0, text("var %s %s.Loop; ", numbered(f.prefix+"loop", n), f.imports.name(simulatePackage)))
			}
		}
	}
	switch {
	case len(before)+len(after) == 0:
	case needsBraces:
		f.replace(stmt, slices.Concat([]part{text("{ ")}, before, []part{source(stmt)}, after, []part{text(" }")})...)
	default:
		f.replace(stmt, slices.Concat(before, []part{source(stmt)}, after)...)
	}
}

// head returns the statements that begin each trip, if n is the head of a loop:
//
//	if loop.Trip() { Carry(&loop, x, true); Count(&loop, i, false); if loop.Examine(site) { i = Skipped(&loop, 0, i) } };
func (f *fileRewriter) head(n ast.Node) (parts []part) {
	if loop := f.waits.Loops[n]; loop != nil {
		handle, simulate := f.handle(loop), f.imports.name(simulatePackage)
		var shown, skipped strings.Builder
		for _, v := range loop.Carried {
			if v.ByElements {
				fmt.Fprintf(&shown, "%s.CarryElements(&%s, %s, %s, %s); ", simulate, handle, v.Name(), truth(v.Decides), truth(v.Unshared))
			} else {
				fmt.Fprintf(&shown, "%s.Carry(&%s, %s, %s); ", simulate, handle, v.Name(), truth(v.Decides))
			}
		}
		for i, v := range loop.Counters {
			fmt.Fprintf(&shown, "%s.Count(&%s, %s, %s); ", simulate, handle, v.Name(), truth(v.Decides))
			fmt.Fprintf(&skipped, "%s = %s.Skipped(&%s, %d, %[1]s); ", v.Name(), simulate, handle, i)
		}
		if loop.Counted {
			fmt.Fprintf(&shown, "%s.Count(&%s, %strip, %s); ", simulate, handle, f.prefix, truth(true))
			fmt.Fprintf(&skipped, "%strip = %s.Skipped(&%s, %d, %[1]strip); ", f.prefix, simulate, handle, len(loop.Counters))
		}
		if loop.TailCalls != nil {
			parts = append(parts, text("%sagain: ", f.prefix))
		}
		parts = append(parts, text("if %s.Trip() { %sif %[1]s.Examine(%[3]d) { %s} }; ", handle, &shown, f.site(n.Pos(), false), &skipped))
		if loop.Stirs {
			parts = append(parts, text("%s(); ", f.reporter(waits.Stir)))
		}
		for stmt := range loop.TailCalls {
			f.tailCalls[stmt] = loop
		}
	}
	loop, _ := n.(*ast.ForStmt)
	if certain, stuck := f.waits.Stuck[loop]; stuck {
		parts = append(parts, text("%s.Glance(%s); ", f.imports.name(processPackage), truth(certain)))
	}
	return parts
}

// truth spells a constant without the predeclared names.
func truth(value bool) string {
	if value {
		return "0 == 0"
	}
	return "0 != 0"
}

// replaceForWaits gives n the form that the plan of waits has for it.
func (f *fileRewriter) replaceForWaits(n ast.Node) {
	if stmt, ok := n.(ast.Stmt); ok {
		if loop := f.tailCalls[stmt]; loop != nil {
			f.rewriteTailCall(stmt, loop)
		} else if f.waits.Accumulations[stmt] {
			f.rewriteAccumulation(stmt)
		} else if check, ok := f.waits.Checked[stmt]; ok {
			f.checkAssignment(stmt.(*ast.AssignStmt), check)
		} else if loop := f.waits.Loops[stmt]; loop != nil && loop.Counted {
			f.rewriteCountedRange(stmt.(*ast.RangeStmt), loop)
		}
	}
	if call, ok := n.(*ast.CallExpr); ok && f.waits.Checked[call].Effect != waits.Quiet {
		f.checkCall(call, f.waits.Checked[call])
	}
	if binary, ok := n.(*ast.BinaryExpr); ok {
		if read, ok := f.waits.CounterReads[binary]; ok {
			f.rewriteCounterRead(binary, read)
		} else if read, ok := f.waits.TotalReads[binary]; ok {
			f.rewriteTotalRead(binary, read)
		}
	}
	if e, ok := n.(ast.Expr); ok {
		if deadline, ok := f.waits.Deadlines[e]; ok {
			f.rewriteDeadline(e, deadline)
		} else if f.waits.Lapses[e] {
			f.replace(e, text("%s.Lapse(", f.imports.name(simulatePackage)), source(e), text(")"))
		}
	}
}

// rewriteTailCall turns a function's call of itself into a jump, so that a long wait needs no stack.
func (f *fileRewriter) rewriteTailCall(stmt ast.Stmt, loop *waits.Loop) {
	call := loop.TailCalls[stmt]
	f.claimed[call] = true
	var names []string
	var values [][]part
	for i, argument := range call.Args {
		names = append(names, f.info.Defs[loop.Head.(*ast.FuncDecl).Name].(*types.Func).Signature().Params().At(i).Name())
		values = append(values, []part{source(argument)})
	}
	parts := []part{text("{ ")}
	if len(names) > 0 {
		parts = slices.Concat(parts, []part{text("%s = ", strings.Join(names, ", "))}, commaSeparated(values), []part{text("; ")})
	}
	f.replace(stmt, append(parts, text("goto %sagain }", f.prefix))...)
}

// rewriteCountedRange gives a range over a number a counter that skipped trips can add to:
//
//	for trip, i, trips := Upto(n); trip < Bound(&loop, 0, trip, trips, true); trip, i = trip+1, i+1 { ... }
func (f *fileRewriter) rewriteCountedRange(stmt *ast.RangeStmt, loop *waits.Loop) {
	simulate, trip, key, next := f.imports.name(simulatePackage), f.prefix+"trip", "_", "0"
	if id, ok := stmt.Key.(*ast.Ident); ok && id.Name != "_" {
		key, next = id.Name, id.Name+"+1"
	}
	f.replace(stmt, text("for %s, %s, %[1]ss := %[3]s.Upto(", trip, key, simulate), source(stmt.X),
		text("); %s < %s.Bound(&%s, %d, %[1]s, %[1]ss, %[5]s); %[1]s, %[6]s = %[1]s+1, %[7]s ", trip, simulate, f.handle(loop), len(loop.Counters), truth(true), key, next),
		source(stmt.Body))
}

func (f *fileRewriter) rewriteAccumulation(stmt ast.Stmt) {
	var total ast.Expr
	function, amount := "Accumulate", text("1")
	switch stmt := stmt.(type) {
	case *ast.IncDecStmt:
		if total = stmt.X; stmt.Tok == token.DEC {
			function = "Deduct"
		}
	case *ast.AssignStmt:
		if total, amount = stmt.Lhs[0], source(stmt.Rhs[0]); stmt.Tok == token.SUB_ASSIGN {
			function = "Deduct"
		}
	}
	f.replace(stmt, text("%s.%s(&(", f.imports.name(processPackage), function), source(total), text("), "), amount, text(")"))
}

// rewriteCounterRead passes the other operand through a function that sees both, as in i < Bound(&loop, 0, i, n, true).
func (f *fileRewriter) rewriteCounterRead(e *ast.BinaryExpr, read waits.CounterRead) {
	simulate, name := f.imports.name(simulatePackage), read.Loop.Counters[read.Counter].Name()
	prefix := fmt.Sprintf("(&%s, %d, ", f.handle(read.Loop), read.Counter)
	decides := text(", %s)", truth(read.Decides))
	switch operand := source(read.Operand); {
	case read.IsRemainder && e.Op == token.AND:
		f.replace(read.Operand, text("(%s.Modulus%s%s, (", simulate, prefix, name), operand, text(")+1"), decides, text("-1)"))
	case read.IsRemainder:
		f.replace(read.Operand, text("%s.Modulus%s%s, ", simulate, prefix, name), operand, decides)
	case read.Wrap != nil:
		f.replace(read.Operand, text("%[1]s.Bound%[2]s%[1]s.Wrapping%[2]s%[3]s, %[4]s), ", simulate, prefix, name, f.info.Types[read.Wrap].Value.ExactString()), operand, decides)
	default:
		f.replace(read.Operand, text("%s.Bound%s%s, ", simulate, prefix, name), operand, decides)
	}
}

// rewriteTotalRead turns s.tries < n into CompareTotal(&s.tries, n, true) < 0.
func (f *fileRewriter) rewriteTotalRead(e *ast.BinaryExpr, read waits.TotalRead) {
	total, bound, sign := e.X, e.Y, ""
	if read.OnRight {
		total, bound, sign = e.Y, e.X, "-"
	}
	f.replace(e, text("(%s%s.CompareTotal(&(", sign, f.imports.name(simulatePackage)), source(total), text("), "), source(bound),
		text(", %s) %s 0)", truth(read.Decides), e.Op))
}

// rewriteDeadline turns a < b into Apart(a, b, drift) < 0.
func (f *fileRewriter) rewriteDeadline(e ast.Expr, d waits.Deadline) {
	function, process := "Apart", f.imports.name(processPackage)
	var left, right ast.Expr
	var op token.Token
	switch e := e.(type) {
	case *ast.BinaryExpr:
		left, op, right = e.X, e.Op, e.Y
	case *ast.CallExpr:
		method := ast.Unparen(e.Fun).(*ast.SelectorExpr)
		if function, left, op, right = "TimesApart", method.X, token.GTR, e.Args[0]; method.Sel.Name == "Before" {
			op = token.LSS
		}
	}
	f.replace(e, text("(%s.%s(", process, function), source(left), text(", "), source(right),
		text(", %s.Drift{Least: %g, Most: %g, Rounding: %g, Decides: %s}) %s 0)", process, d.Least, d.Most, d.Rounding, truth(d.Decides), op))
}

// rewriteBuiltin makes the length of a channel a look, and tells watched loops of a recovery.
func (f *fileRewriter) rewriteBuiltin(call *ast.CallExpr) {
	id, ok := ast.Unparen(call.Fun).(*ast.Ident)
	switch {
	case !ok:
	case f.info.Uses[id] == types.Universe.Lookup("recover") && len(f.waits.Loops) > 0:
		f.replace(call, text("%s.Recovered(", f.imports.name(processPackage)), source(call), text(")"))
	case f.info.Uses[id] == types.Universe.Lookup("len"):
		if _, ok := coreType(typeOf(f.info, call.Args[0])).(*types.Chan); ok {
			f.replace(call.Args[0], text("%s.Measured(", f.imports.name(channelPackage)), source(call.Args[0]), text(")"))
		}
	}
}
