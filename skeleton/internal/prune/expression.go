package prune

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/dst"
	"github.com/dave/dst/dstutil"

	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/skeleton/internal/draft"
	"github.com/goskel/skel/slicer"
)

func (p pruner) expr(e dst.Expr) dst.Expr {
	if e == nil {
		return nil
	}
	holder := &dst.ExprStmt{X: e}
	p.evaluated(holder)
	return holder.X
}

// evaluated prunes the expressions under a node that stays.
func (p pruner) evaluated(node dst.Node) {
	dstutil.Apply(node, func(c *dstutil.Cursor) bool {
		e, ok := c.Node().(dst.Expr)
		if !ok {
			return true
		}
		if slot := p.unit(outline.Slot, e); slot != nil && !p.version.Keeps(slot) && e != p.lifting {
			c.Replace(p.standIn(e, slot))
			return false
		}
		switch e := e.(type) {
		case *dst.FuncLit:
			p.function(e, e.Type, e.Body)
			return false
		case *dst.CompositeLit:
			p.dropElements(e)
		}
		return true
	}, func(c *dstutil.Cursor) bool {
		if call, ok := c.Node().(*dst.CallExpr); ok {
			p.callVersion(call)
			if free := p.withoutStorage(call); free != nil {
				*free.Decorations() = *call.Decorations()
				p.StandFor(free, call)
				c.Replace(free)
			}
		}
		return true
	})
}

// standIn is what takes the place of a slot that nobody needs.
func (p pruner) standIn(e dst.Expr, slot *outline.Unit) dst.Expr {
	var zero dst.Expr
	call, isArgument := slot.Parent.Node.(*ast.CallExpr)
	isArgument = isArgument && slot.Parent.Kind == outline.Call && slices.Contains(slot.Parent.Slots, slot)
	value := p.Package.TypesInfo.Types[slot.Node.(ast.Expr)].Value
	switch {
	case isArgument && value != nil && value.Kind() == constant.Bool:
		return e // an option, which reads better as it is
	case isArgument && p.isFormatted(call) && value != nil && value.Kind() == constant.String:
		return e
	case isArgument && p.isFormatted(call) && isEmptyInterface(slot.Types[0]):
		zero = p.at(e).Runtime("Removed")
	default:
		zero = p.at(e).Zero(slot.Types[0], slot.Typed)
	}
	zero.Decorations().Before, zero.Decorations().After = e.Decorations().Before, e.Decorations().After
	return zero
}

// isFormatted reports whether a call is like fmt.Printf, whose arguments go vet checks against each other.
func (p pruner) isFormatted(call *ast.CallExpr) bool {
	signature, ok := p.Package.TypesInfo.TypeOf(call.Fun).(*types.Signature)
	if !ok || !signature.Variadic() || p.Package.TypesInfo.Types[call.Fun].IsBuiltin() {
		return false
	}
	rest, ok := signature.Params().At(signature.Params().Len() - 1).Type().(*types.Slice)
	return ok && isEmptyInterface(rest.Elem())
}

func isEmptyInterface(t types.Type) bool {
	empty, ok := types.Unalias(t).(*types.Interface)
	return ok && empty.Empty()
}

// dropElements leaves out the dead fields of a keyed struct literal, and shortens a long table of zeros.
func (p pruner) dropElements(literal *dst.CompositeLit) {
	original, ok := p.Source(literal).(*ast.CompositeLit)
	if !ok || len(literal.Elts) == 0 {
		return
	}
	_, keyed := original.Elts[0].(*ast.KeyValueExpr)
	t := outline.CoreType(p.TypeOf(literal))
	if pointer, ok := t.(*types.Pointer); ok {
		t = outline.CoreType(pointer.Elem())
	}
	isDead := func(e dst.Expr) bool { return p.unit(outline.Slot, e) != nil && !p.isLive(e) }
	switch _, isStruct := t.(*types.Struct); {
	case isStruct && keyed:
		first, last := literal.Elts[0].Decorations().Before, literal.Elts[len(literal.Elts)-1].Decorations().After
		literal.Elts = slices.DeleteFunc(literal.Elts, func(e dst.Expr) bool { return isDead(e.(*dst.KeyValueExpr).Value) })
		if n := len(literal.Elts); n > 0 {
			literal.Elts[0].Decorations().Before = max(first, literal.Elts[0].Decorations().Before)
			literal.Elts[n-1].Decorations().After = last
		}
	case slices.ContainsFunc(literal.Elts, func(e dst.Expr) bool { return !isDead(e) }):
	case isStruct:
		literal.Elts = nil
	case len(literal.Elts) > slicer.Tiny:
		last := literal.Elts[len(literal.Elts)-1]
		*last.Decorations() = dst.NodeDecs{}
		literal.Elts = []dst.Expr{&dst.KeyValueExpr{Key: draft.Int(len(literal.Elts) - 1), Value: last}}
	}
}

// callVersion points a call at the version of its callee that was sliced for it (rule 4).
func (p pruner) callVersion(call *dst.CallExpr) {
	function, ok := p.Callee(call).(*types.Func)
	if !ok {
		return
	}
	if declaration := p.outline.At(function.Pos()); declaration != nil {
		if name := p.names[p.version.Callee(p.unit(outline.Call, call), declaration)]; name != nil {
			p.Refer(draft.CalleeName(call), name)
		}
	}
}

// lifted returns, as statements in their order, the kept calls under a node that goes.
func (p pruner) lifted(node dst.Node) (statements []dst.Stmt) {
	if node == nil {
		return nil
	}
	dst.Inspect(node, func(n dst.Node) bool {
		switch e := n.(type) {
		case *dst.FuncLit:
			return false
		case *dst.BinaryExpr:
			if (e.Op == token.LAND || e.Op == token.LOR) && p.keeps(outline.Operand, e.X) {
				statements = append(statements, p.conditional(e))
				return false
			}
		case *dst.CallExpr, *dst.UnaryExpr:
			if p.keeps(outline.Call, e) {
				values := 1
				if tuple, ok := p.TypeOf(e.(dst.Expr)).(*types.Tuple); ok {
					values = tuple.Len()
				}
				statements = append(statements, p.Discard(p.within(e.(dst.Expr)), values))
				return false
			}
		}
		return true
	})
	return statements
}

// within prunes the inside of an expression that stays although the slot that it fills does not.
func (p pruner) within(e dst.Expr) dst.Expr {
	p.lifting = e
	return p.expr(e)
}

// conditional turns x && y, or x || y, into an if statement around what stays of y.
func (p pruner) conditional(e *dst.BinaryExpr) dst.Stmt {
	condition := draft.Unparen(p.within(e.X))
	*condition.Decorations() = dst.NodeDecs{}
	if e.Op == token.LOR {
		condition = draft.Not(condition)
	}
	body := p.lifted(e.Y)
	if len(body) > 0 {
		draft.Inherit(body, dst.NodeDecs{})
	}
	return &dst.IfStmt{Cond: condition, Body: &dst.BlockStmt{List: body}}
}
