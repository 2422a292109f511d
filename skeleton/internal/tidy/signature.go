package tidy

import (
	"go/types"
	"slices"

	"github.com/dave/dst"
	"github.com/dave/dst/dstutil"

	"github.com/goskel/skel/skeleton/internal/draft"
)

// A use is a call of a declared function, with the node that it is a child of.
type use struct {
	call   *dst.CallExpr
	parent dst.Node
	tuple  bool // its one argument supplies several parameters
}

// trimSignatures removes unused parameters and results from the functions that are only ever called by name.
func (t *tidier) trimSignatures(isDynamic func(*dst.FuncDecl) bool) {
	mentions, uses := map[types.Object]int{}, map[types.Object][]use{}
	t.eachFile(func(file *draft.File) {
		t.mentions(file.Syntax, mentions)
		dstutil.Apply(file.Syntax, func(c *dstutil.Cursor) bool {
			if call, ok := c.Node().(*dst.CallExpr); ok && !t.isMethodExpression(call) {
				u := use{call: call, parent: c.Parent()}
				if len(call.Args) == 1 {
					_, u.tuple = file.TypeOf(call.Args[0]).(*types.Tuple)
				}
				uses[t.Callee(call)] = append(uses[t.Callee(call)], u)
			}
			return true
		}, nil)
	})
	// Trimming one function can drop or move calls of another, so each round trims a function
	// only if none of its calls has been touched.
	touched := map[*dst.CallExpr]bool{}
	t.eachFile(func(file *draft.File) {
		for _, decl := range file.Syntax.Decls {
			decl, ok := decl.(*dst.FuncDecl)
			if !ok || decl.Body == nil || isDynamic(decl) {
				continue
			}
			calls := uses[t.Object(decl.Name)]
			if len(calls) == 0 || len(calls) != mentions[t.Object(decl.Name)] || slices.ContainsFunc(calls, func(u use) bool { return touched[u.call] }) {
				continue
			}
			t.trimParameters(decl, calls, mentions)
			t.trimResults(decl, calls, mentions, touched)
		}
	})
}

// isMethodExpression reports whether a call has the form T.M(x).
func (t *tidier) isMethodExpression(call *dst.CallExpr) bool {
	selector, ok := draft.Unparen(call.Fun).(*dst.SelectorExpr)
	return ok && t.IsConversion(&dst.CallExpr{Fun: selector.X})
}

// A member is one parameter or result.
type member struct {
	name  *dst.Ident // nil if it has none
	field *dst.Field
}

func members(list *dst.FieldList) (all []member) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		if len(field.Names) == 0 {
			all = append(all, member{nil, field})
		}
		for _, name := range field.Names {
			all = append(all, member{name, field})
		}
	}
	return all
}

func (t *tidier) remove(list *dst.FieldList, m member) {
	t.changed = true
	m.field.Names = slices.DeleteFunc(m.field.Names, func(name *dst.Ident) bool { return name == m.name })
	if len(m.field.Names) == 0 {
		list.List = draft.Filter(list.List, func(field *dst.Field) bool { return field != m.field })
	}
}

func (t *tidier) isUnused(m member, mentions map[types.Object]int) bool {
	return m.name == nil || mentions[t.Object(m.name)] == 0
}

func (t *tidier) trimParameters(decl *dst.FuncDecl, calls []use, mentions map[types.Object]int) {
	for i, parameter := range slices.Backward(members(decl.Type.Params)) {
		_, variadic := parameter.field.Type.(*dst.Ellipsis)
		if variadic || !t.isUnused(parameter, mentions) || t.guidesInference(decl, parameter) ||
			slices.ContainsFunc(calls, func(u use) bool { return u.tuple || !t.isIdle(u.call.Args[i]) }) {
			continue
		}
		t.remove(decl.Type.Params, parameter)
		for _, u := range calls {
			if last := len(u.call.Args) - 1; i == last && i > 0 {
				u.call.Args[i-1].Decorations().After = u.call.Args[i].Decorations().After
			}
			u.call.Args = slices.Delete(u.call.Args, i, i+1)
		}
	}
}

// guidesInference reports whether a parameter's type mentions one of the function's type parameters.
func (t *tidier) guidesInference(decl *dst.FuncDecl, parameter member) bool {
	mentioned := t.mentions(parameter.field.Type, map[types.Object]int{})
	return slices.ContainsFunc(members(decl.Type.TypeParams), func(m member) bool { return mentioned[t.Object(m.name)] > 0 })
}

func (t *tidier) trimResults(decl *dst.FuncDecl, calls []use, mentions map[types.Object]int, touched map[*dst.CallExpr]bool) {
	var returns []*dst.ReturnStmt
	dst.Inspect(decl.Body, func(n dst.Node) bool {
		if ret, ok := n.(*dst.ReturnStmt); ok && len(ret.Results) > 0 {
			returns = append(returns, ret)
		}
		_, literal := n.(*dst.FuncLit)
		return !literal
	})
	for i, result := range slices.Backward(members(decl.Type.Results)) {
		count := len(members(decl.Type.Results))
		removable := func(ret *dst.ReturnStmt) bool {
			return len(ret.Results) == count && (t.isIdle(ret.Results[i]) || count == 1 && isListed(decl.Body, ret))
		}
		if !t.isUnused(result, mentions) || slices.ContainsFunc(calls, func(u use) bool { return !u.ignores(i, count) }) ||
			slices.ContainsFunc(returns, func(ret *dst.ReturnStmt) bool { return !removable(ret) }) {
			continue
		}
		t.remove(decl.Type.Results, result)
		for _, u := range calls {
			if assign, ok := u.parent.(*dst.AssignStmt); ok {
				assign.Lhs = slices.Delete(assign.Lhs, i, i+1)
			}
		}
		for _, ret := range returns {
			if value := ret.Results[i]; !t.isIdle(value) {
				t.evaluateBefore(decl.Body, ret, value)
				if call, ok := draft.Unparen(value).(*dst.CallExpr); ok {
					touched[call] = true
				}
			}
			ret.Results = slices.Delete(ret.Results, i, i+1)
		}
	}
	if results := decl.Type.Results; results != nil && len(results.List) == 0 {
		decl.Type.Results = nil
	}
}

// ignores reports whether a call throws its i-th result away, in a way that can do without it.
func (u use) ignores(i, count int) bool {
	switch parent := u.parent.(type) {
	case *dst.ExprStmt, *dst.GoStmt, *dst.DeferStmt:
		return true
	case *dst.AssignStmt:
		return count > 1 && len(parent.Rhs) == 1 && len(parent.Lhs) == count && draft.IsBlank(parent.Lhs[i])
	}
	return false
}

// isListed reports whether s is directly in some list of statements, so that another can go before it.
func isListed(body *dst.BlockStmt, s dst.Stmt) (listed bool) {
	draft.EachList(body, func(list []dst.Stmt) []dst.Stmt {
		listed = listed || slices.Contains(list, s)
		return list
	})
	return listed
}

func (t *tidier) evaluateBefore(body *dst.BlockStmt, ret *dst.ReturnStmt, value dst.Expr) {
	draft.EachList(body, func(list []dst.Stmt) []dst.Stmt {
		i := slices.Index(list, dst.Stmt(ret))
		if i < 0 {
			return list
		}
		both, decorations := []dst.Stmt{t.Discard(value, 1), ret}, ret.Decs.NodeDecs
		t.StandFor(both[0], ret)
		ret.Decs.NodeDecs = dst.NodeDecs{}
		draft.Inherit(both, decorations)
		return slices.Replace(list, i, i+1, both...)
	})
}
