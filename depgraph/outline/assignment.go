package outline

import (
	"go/ast"
	"go/token"
	"go/types"
)

func (b *builder) valueSpec(spec *ast.ValueSpec, u *Unit, packageLevel bool) {
	b.names(spec.Type, u)
	names := make([]ast.Expr, len(spec.Names))
	for i, name := range spec.Names {
		names[i] = name
	}
	operator := token.DEFINE
	if spec.Type != nil {
		operator = token.VAR
	}
	b.assignment(names, spec.Values, operator, place{unit: u, pinned: packageLevel}, false)
}

// assignment outlines lhs = rhs under any operator; VAR stands for a declaration with a type.
func (b *builder) assignment(lhs, rhs []ast.Expr, operator token.Token, in place, inHeader bool) {
	targets := make([]*Unit, len(lhs))
	for i, e := range lhs {
		targets[i] = b.add(Target, e, in.unit)
		targets[i].Optional = true
		b.expr(e, in.inside(targets[i]))
	}
	switch len(rhs) {
	case 0:
	case len(lhs):
		for i, target := range targets {
			var supplied types.Type
			if neutralZero(operator) {
				supplied = b.assignedType(lhs[i], rhs[i])
			}
			target.Value = b.slot(rhs[i], in.inside(target), operator == token.DEFINE, supplied)
		}
	default:
		// Without its tuple, a declaration becomes var declarations, which no header can hold.
		supplied := []types.Type{nil}
		if (operator == token.DEFINE || operator == token.VAR) && !inHeader {
			supplied = nil
			for _, e := range lhs {
				if t := b.info.TypeOf(e); t != nil && !isBlank(e) {
					supplied = append(supplied, t)
				}
			}
		}
		tuple := b.slot(rhs[0], in, true, supplied...)
		for _, target := range targets {
			target.Value = tuple
		}
	}
	for i, target := range targets {
		b.writes[storePosition(lhs[i])] = Write{target, target.Value}
	}
}

// neutralZero reports whether the operator accepts a zero on its right.
func neutralZero(operator token.Token) bool {
	switch operator {
	case token.ASSIGN, token.DEFINE, token.VAR, token.ADD_ASSIGN, token.SUB_ASSIGN, token.OR_ASSIGN, token.XOR_ASSIGN:
		return true
	}
	return false
}

func (b *builder) assignedType(lhs, rhs ast.Expr) types.Type {
	if isBlank(lhs) {
		return nil
	}
	if t := b.info.TypeOf(lhs); t != nil {
		return t
	}
	return b.info.TypeOf(rhs)
}

func isBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && id.Name == "_"
}

// storePosition is the position that go/ssa gives to a store to lhs.
func storePosition(lhs ast.Expr) token.Pos {
	switch e := ast.Unparen(lhs).(type) {
	case *ast.SelectorExpr:
		return e.Sel.Pos()
	case *ast.IndexExpr:
		return e.Lbrack
	default:
		return e.Pos()
	}
}
