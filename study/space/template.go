package space

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A scope gives the names in braces their values, and notes which are used.
type scope struct {
	values map[string]string
	used   map[string]bool
}

// maxExpression is far more than arithmetic for scaling needs.
const maxExpression = 1000

// errOutOfRange is the fault of one point, where other errors are of all.
var errOutOfRange = errors.New("which is out of range")

// expand replaces each {name} or {arithmetic} in text. {{ and }} stand for braces.
func (s scope) expand(text string) (string, error) {
	var out strings.Builder
	var failure error
	for rest := text; rest != ""; {
		switch {
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "}}"):
			out.WriteByte(rest[0])
			rest = rest[2:]
		case rest[0] == '{':
			source, after, closed := strings.Cut(rest[1:], "}")
			value, err := s.substitute(strings.TrimSpace(source))
			if !closed {
				err = errors.New("a brace is not closed")
			}
			if errors.Is(err, errOutOfRange) {
				failure = err // The names after it still count as used.
			} else if err != nil {
				return "", fmt.Errorf("in %.200q: %w; for a brace itself, write {{", text, err)
			}
			out.WriteString(value)
			rest = after
		default:
			out.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return out.String(), failure
}

func (s scope) substitute(source string) (string, error) {
	if value, known := s.values[source]; known {
		s.used[source] = true
		return value, nil
	}
	if len(source) > maxExpression {
		return "", fmt.Errorf("the arithmetic is over the limit of %d characters", maxExpression)
	}
	expression, err := parser.ParseExpr(source)
	if err != nil {
		return "", fmt.Errorf("{%s} is not a name or arithmetic", source)
	}
	e := evaluation{scope: s}
	switch x := e.value(expression); {
	case e.err != nil:
		return "", e.err
	case math.IsNaN(x) || math.Abs(x) > 1<<53:
		return "", fmt.Errorf("{%s} comes to %g, %w", source, x, errOutOfRange)
	case e.fractional && x != math.Trunc(x):
		return strconv.FormatFloat(x, 'g', 12, 64), nil
	default:
		return strconv.FormatInt(int64(math.Round(x)), 10), nil
	}
}

type evaluation struct {
	scope
	// fractional says that some number was not written as a whole one, so the result is not rounded.
	fractional bool
	err        error
}

var (
	operators = map[token.Token]func(a, b float64) float64{
		token.ADD: func(a, b float64) float64 { return a + b }, token.SUB: func(a, b float64) float64 { return a - b },
		token.MUL: func(a, b float64) float64 { return a * b }, token.QUO: func(a, b float64) float64 { return a / b },
		token.REM: math.Mod,
	}
	unaryFunctions  = map[string]func(float64) float64{"sqrt": math.Sqrt, "cbrt": math.Cbrt, "log2": math.Log2, "floor": math.Floor, "ceil": math.Ceil}
	binaryFunctions = map[string]func(a, b float64) float64{"pow": math.Pow, "min": math.Min, "max": math.Max}
)

func (e *evaluation) value(node ast.Expr) float64 {
	switch node := node.(type) {
	case *ast.BasicLit:
		return e.number(node.Value, node.Value)
	case *ast.Ident, *ast.SelectorExpr:
		name := types.ExprString(node)
		if text, known := e.values[name]; known {
			e.used[name] = true
			return e.number(name+"="+text, text)
		}
		return e.fail("%s is not varied; the names are %s", name, strings.Join(slices.Sorted(maps.Keys(e.values)), ", "))
	case *ast.ParenExpr:
		return e.value(node.X)
	case *ast.UnaryExpr:
		if node.Op == token.SUB {
			return -e.value(node.X)
		}
	case *ast.BinaryExpr:
		if operator := operators[node.Op]; operator != nil {
			return operator(e.value(node.X), e.value(node.Y))
		}
	case *ast.CallExpr:
		name := types.ExprString(node.Fun)
		if f := unaryFunctions[name]; f != nil && len(node.Args) == 1 {
			return f(e.value(node.Args[0]))
		} else if f := binaryFunctions[name]; f != nil && len(node.Args) == 2 {
			return f(e.value(node.Args[0]), e.value(node.Args[1]))
		}
	}
	return e.fail("cannot work out %s; there are + - * / %%, sqrt, cbrt, log2, floor, ceil, and pow, min and max of two numbers", types.ExprString(node))
}

func (e *evaluation) number(what, text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return e.fail("%s is not a number", what)
	}
	e.fractional = e.fractional || strings.Contains(text, ".") || x != math.Trunc(x)
	return x
}

func (e *evaluation) fail(format string, args ...any) float64 {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
	return 0
}
