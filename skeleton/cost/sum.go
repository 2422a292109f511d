package cost

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// A symbol is an integer that a polynomial cannot express in other terms.
type symbol struct {
	key string // equal for equal symbols
	// A symbol is a path, or an operation on arguments, or else unknown.
	path      *path
	operation operation
	arguments []sum
}

// An operation is a token for a Go operator, or else the name of a function.
type operation struct {
	operator token.Token
	function string
}

func (s *symbol) known() bool {
	return s.path != nil || s.arguments != nil && !slices.ContainsFunc(s.arguments, func(a sum) bool { return !a.known() })
}

// A term is a product of symbols, in order of their keys, and a coefficient.
type term struct {
	coefficient float64
	symbols     []*symbol
}

func (t term) key() string {
	keys := make([]string, len(t.symbols))
	for i, s := range t.symbols {
		keys[i] = s.key
	}
	return strings.Join(keys, "*")
}

// A sum is a polynomial. Its terms are unlike and not zero, and a constant comes last.
type sum []term

// maxTerms keeps products of sums from growing without bound.
const maxTerms = 64

func number(x float64) sum { return sum{{coefficient: x}}.normal() }

func single(s *symbol) sum { return sum{{1, []*symbol{s}}} }

func unknown(key string) sum { return single(&symbol{key: "?" + key}) }

func apply(op operation, arguments ...sum) sum {
	return single(&symbol{key: fmt.Sprint(op, arguments), operation: op, arguments: arguments})
}

func (s sum) normal() (result sum) {
	s = slices.Clone(s)
	slices.SortStableFunc(s, func(a, b term) int {
		return cmp.Or(cmp.Compare(len(b.symbols), len(a.symbols)), cmp.Compare(a.key(), b.key()))
	})
	for _, t := range s {
		if last := len(result) - 1; last >= 0 && result[last].key() == t.key() {
			result[last].coefficient += t.coefficient
		} else {
			result = append(result, t)
		}
	}
	return slices.DeleteFunc(result, func(t term) bool { return t.coefficient == 0 })
}

func (s sum) plus(other sum) sum  { return slices.Concat(s, other).normal() }
func (s sum) minus(other sum) sum { return s.plus(other.times(number(-1))) }

func (s sum) times(other sum) sum {
	if len(s)*len(other) > maxTerms {
		return apply(operation{operator: token.MUL}, s, other)
	}
	var product sum
	for _, a := range s {
		for _, b := range other {
			symbols := slices.Concat(a.symbols, b.symbols)
			slices.SortStableFunc(symbols, func(a, b *symbol) int { return cmp.Compare(a.key, b.key) })
			product = append(product, term{a.coefficient * b.coefficient, symbols})
		}
	}
	return product.normal()
}

func (s sum) constant() (float64, bool) {
	switch {
	case len(s) == 0:
		return 0, true
	case len(s) == 1 && len(s[0].symbols) == 0:
		return s[0].coefficient, true
	}
	return 0, false
}

func (s sum) known() bool {
	for _, t := range s {
		if slices.ContainsFunc(t.symbols, func(s *symbol) bool { return !s.known() }) {
			return false
		}
	}
	return true
}

// visit calls f with each symbol in the sum, nested ones too.
func (s sum) visit(f func(*symbol)) {
	for _, t := range s {
		for _, symbol := range t.symbols {
			f(symbol)
			for _, argument := range symbol.arguments {
				argument.visit(f)
			}
			if symbol.path != nil {
				for p := symbol.path; p != nil; p = p.parent {
					p.index.visit(f)
				}
			}
		}
	}
}

func (s sum) String() string {
	terms := make([]string, len(s))
	for i, t := range s {
		terms[i] = fmt.Sprint(t.coefficient, "*", t.key())
	}
	return "(" + strings.Join(terms, "+") + ")"
}
