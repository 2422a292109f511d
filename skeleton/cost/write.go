package cost

import (
	"go/token"
	"go/types"
	"math"
	"strconv"

	"github.com/dave/dst"
)

// A Namer writes the names that a trip count uses.
type Namer interface {
	// Name refers to a variable, a field or something predeclared.
	Name(types.Object) dst.Expr
	// Runtime refers to a member of the package that skeletons import.
	Runtime(name string) dst.Expr
}

// Trips writes the charge's trip count, an expression of type int.
func (c Charge) Trips(names Namer) dst.Expr {
	return writer{names}.count(c.trips, c.repeat)
}

// Data writes the bytes that the charge touches, or returns nil if it is not known to touch any twice.
func (c Charge) Data(names Namer) (total dst.Expr) {
	if !c.hasData() {
		return nil
	}
	for _, bytes := range c.data {
		if e := (writer{names}).count(bytes, math.Round(bytes.scale)); total == nil {
			total = e
		} else {
			total = binary(total, token.ADD, e)
		}
	}
	return total
}

func (w writer) count(c count, scale float64) dst.Expr {
	factors := c.factors
	if scale > 1 {
		factors = append([]sum{number(scale)}, factors...)
	}
	if len(c.divisors) > 0 {
		return w.call("Div", w.product(factors), w.product(c.divisors))
	}
	return w.product(factors)
}

type writer struct{ Namer }

func (w writer) product(factors []sum) dst.Expr {
	product := literal(1)
	for i, factor := range factors {
		if e := w.factor(factor); i == 0 {
			product = e
		} else {
			product = binary(product, token.MUL, e)
		}
	}
	return product
}

// factor writes a loop's trips. A difference of variables may be negative, and must then count as none.
func (w writer) factor(s sum) dst.Expr {
	var lo, hi sum
	for _, t := range s {
		if t.coefficient < 0 && len(t.symbols) > 0 {
			lo = append(lo, term{-t.coefficient, t.symbols})
		} else {
			hi = append(hi, t)
		}
	}
	if lo == nil {
		return w.sum(s)
	}
	return w.call("Span", w.sum(lo), w.sum(hi))
}

func (w writer) sum(s sum) dst.Expr {
	s, denominator := s.whole()
	total := literal(0)
	for i, t := range s {
		switch e := w.term(t); {
		case i == 0 && t.coefficient < 0:
			total = binary(total, token.SUB, e)
		case i == 0:
			total = e
		case t.coefficient < 0:
			total = binary(total, token.SUB, e)
		default:
			total = binary(total, token.ADD, e)
		}
	}
	if denominator != 1 {
		return binary(total, token.QUO, literal(denominator))
	}
	return total
}

// term writes a term without its sign.
func (w writer) term(t term) dst.Expr {
	product := literal(math.Abs(t.coefficient))
	for i, s := range t.symbols {
		if i == 0 && math.Abs(t.coefficient) == 1 {
			product = w.symbol(s)
		} else {
			product = binary(product, token.MUL, w.symbol(s))
		}
	}
	return product
}

func (w writer) symbol(s *symbol) dst.Expr {
	if s.path != nil && s.path.typ == types.Typ[types.Int] {
		return w.path(s.path)
	} else if s.path != nil {
		return w.call("int", w.path(s.path))
	}
	arguments := make([]dst.Expr, len(s.arguments))
	for i, argument := range s.arguments {
		arguments[i] = w.sum(argument)
	}
	if s.operation.function != "" {
		return w.call(s.operation.function, arguments...)
	}
	return binary(arguments[0], s.operation.operator, arguments[1])
}

func (w writer) path(p *path) dst.Expr {
	operand := func(p *path) dst.Expr {
		if p.step == derefStep {
			return &dst.ParenExpr{X: w.path(p)}
		}
		return w.path(p)
	}
	switch p.step {
	case derefStep:
		return &dst.StarExpr{X: w.path(p.parent)}
	case fieldStep:
		of := p.parent
		if _, plain := of.typ.(*types.TypeParam); of.step == derefStep && !plain {
			of = of.parent // a selector follows one pointer by itself
		}
		return &dst.SelectorExpr{X: operand(of), Sel: w.Name(p.variable).(*dst.Ident)}
	case indexStep:
		return &dst.IndexExpr{X: operand(p.parent), Index: w.sum(p.index)}
	case lengthStep:
		return w.call("len", w.path(p.parent))
	}
	return w.Name(p.variable)
}

func (w writer) call(function string, arguments ...dst.Expr) dst.Expr {
	if builtin := types.Universe.Lookup(function); builtin != nil {
		return &dst.CallExpr{Fun: w.Name(builtin), Args: arguments}
	}
	return &dst.CallExpr{Fun: w.Runtime(function), Args: arguments}
}

func literal(x float64) dst.Expr {
	return &dst.BasicLit{Kind: token.INT, Value: strconv.FormatFloat(min(math.Round(x), largestConstant), 'f', 0, 64)}
}

// binary joins two expressions, with the parentheses that they need.
func binary(x dst.Expr, op token.Token, y dst.Expr) dst.Expr {
	if left, ok := x.(*dst.BinaryExpr); ok && left.Op.Precedence() < op.Precedence() {
		x = &dst.ParenExpr{X: x}
	}
	if right, ok := y.(*dst.BinaryExpr); ok && right.Op.Precedence() <= op.Precedence() {
		y = &dst.ParenExpr{X: y}
	}
	return &dst.BinaryExpr{X: x, Op: op, Y: y}
}
