package cost

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// guessedTrips stands for a trip count that is not known.
const guessedTrips = 10

// A count is how often something runs: a scale times some factors, over some divisors.
// Factors stay unexpanded, in the order of their loops, which is how people write them.
type count struct {
	scale    float64
	factors  []sum
	divisors []sum
	guess    bool
}

var once = count{scale: 1}

func (c count) scaled(by float64) count { c.scale *= by; return c }

func (c count) guessed() count { c.guess = true; return c }

func (c count) times(s sum) count {
	scale, factors := split(s)
	c.scale *= max(scale, 0)
	for _, factor := range factors {
		c.factors, c.divisors = cancel(c.factors, c.divisors, factor)
	}
	return c
}

func (c count) timesCount(other count) count {
	c.scale, c.guess = c.scale*other.scale, c.guess || other.guess
	for _, factor := range other.factors {
		c = c.times(factor)
	}
	for _, divisor := range other.divisors {
		c = c.over(divisor)
	}
	return c
}

func (c count) over(s sum) count {
	scale, divisors := split(s)
	if scale <= 0 {
		return c.guessed()
	}
	c.scale /= scale
	for _, divisor := range divisors {
		c.divisors, c.factors = cancel(c.divisors, c.factors, divisor)
	}
	return c
}

// split takes a sum apart into a scale and factors with whole coefficients.
func split(s sum) (scale float64, factors []sum) {
	switch {
	case len(s) == 0:
		return 0, nil
	case len(s) > 1 || s[0].coefficient < 0 && len(s[0].symbols) > 0:
		whole, denominator := s.whole()
		return 1 / denominator, []sum{whole}
	}
	for _, symbol := range s[0].symbols {
		factors = append(factors, single(symbol))
	}
	return s[0].coefficient, factors
}

// whole returns the sum times the least denominator that leaves no fractions to speak of.
func (s sum) whole() (sum, float64) {
	const largest = 64
	denominator := 1.0
	for denominator < largest && slices.ContainsFunc(s, func(t term) bool {
		return math.Abs(math.Remainder(t.coefficient*denominator, 1)) > 1e-9
	}) {
		denominator++
	}
	return s.times(number(denominator)), denominator
}

// cancel takes s out of opposite if it is there, and otherwise adds it to list.
func cancel(list, opposite []sum, s sum) (_, _ []sum) {
	if i := slices.IndexFunc(opposite, s.equal); i >= 0 {
		return list, slices.Delete(slices.Clone(opposite), i, i+1)
	}
	return append(slices.Clip(list), s), opposite
}

func (s sum) equal(other sum) bool { return s.String() == other.String() }

// settled replaces what is unknown in a count by the default.
func (c count) settled() count {
	settled := count{scale: c.scale, guess: c.guess}
	for _, factor := range c.factors {
		if factor.known() {
			settled = settled.times(factor)
		} else {
			settled = settled.scaled(guessedTrips).guessed()
		}
	}
	for _, divisor := range c.divisors {
		if divisor.known() {
			settled = settled.over(divisor)
		} else {
			settled = settled.scaled(1.0 / guessedTrips).guessed()
		}
	}
	return settled
}

// key is the same for counts that differ only in scale and order.
func (c count) key() string {
	sorted := func(list []sum) []sum {
		return slices.SortedFunc(slices.Values(list), func(a, b sum) int { return cmp.Compare(a.String(), b.String()) })
	}
	return fmt.Sprint(sorted(c.factors), sorted(c.divisors), c.guess)
}

func (c count) degree() int { return len(c.factors) - len(c.divisors) }

// isOuterOf reports whether c is plainly the count of a loop around the one that inner counts.
func (c count) isOuterOf(inner count) bool {
	if c.degree() >= inner.degree() {
		return false
	}
	if len(c.divisors) > 0 {
		return true
	}
	rest := inner.factors
	for _, factor := range c.factors {
		var missing []sum
		if missing, rest = cancel(nil, rest, factor); len(missing) > 0 {
			return false
		}
	}
	return true
}

func (c count) visit(f func(*symbol)) {
	for _, s := range slices.Concat(c.factors, c.divisors) {
		s.visit(f)
	}
}
