package tune

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A dimension is an axis as the search sees it.
type dimension struct {
	values int
	// ordered says that neighbouring values give similar times.
	ordered bool
}

// at returns the index at a share of a dimension, from 0 up to 1. An ordered one is stretched at its start, since
// between the first few of some sizes or counts a program changes more than between the last.
func (d dimension) at(share float64) int {
	if d.ordered {
		share *= share
	}
	return min(int(share*float64(d.values)), d.values-1)
}

// A candidate is a point, by its index on each dimension.
type candidate struct {
	genes   []int
	seconds float64 // +Inf if it failed
}

// A search is a genetic one. Each generation is bred from the best points so far by uniform crossover
// and mutation, and no point is tried twice. A part of each goes to the neighbours of the best, since
// breeding alone is slow to take the last steps. Its course depends only on the seed and on the times.
type search struct {
	dimensions []dimension
	random     *rand.Rand
	seen       map[string]bool
	ranked     []candidate // best first
}

const (
	// generation is a constant, so that the result does not depend on the number of cores.
	generation = 8
	parents    = 12
	// firstShare of the budget is spread over the space, before any breeding.
	firstShare = 0.2
)

// minimise spends a budget, which must be below the size of the space.
func minimise(dimensions []dimension, budget int, seed uint64, evaluate func([][]int) ([]float64, error)) error {
	s := &search{dimensions: dimensions, random: rand.New(rand.NewPCG(seed, 0)), seen: map[string]bool{}}
	for next := s.spread(min(max(int(firstShare*float64(budget)), generation), budget)); len(next) > 0; next = s.breed(min(generation, budget-len(s.ranked))) {
		times, err := evaluate(next)
		if err != nil {
			return err
		}
		for i, genes := range next {
			s.ranked = append(s.ranked, candidate{genes, times[i]})
		}
		slices.SortStableFunc(s.ranked, func(a, b candidate) int { return cmp.Compare(a.seconds, b.seconds) })
	}
	return nil
}

// add appends genes unless they have been tried.
func (s *search) add(points [][]int, genes []int) [][]int {
	key := fmt.Sprint(genes)
	if s.seen[key] {
		return points
	}
	s.seen[key] = true
	return append(points, genes)
}

// spread is a Latin hypercube: it covers the length of each dimension.
func (s *search) spread(count int) (points [][]int) {
	var orders [][]int
	for range s.dimensions {
		orders = append(orders, s.random.Perm(count))
	}
	for i := range count {
		genes := make([]int, len(s.dimensions))
		for d := range genes {
			genes[d] = s.dimensions[d].at((float64(orders[d][i]) + s.random.Float64()) / float64(count))
		}
		points = s.add(points, genes)
	}
	return points
}

func (s *search) breed(count int) (children [][]int) {
	// Near the end of a small space most children have been seen, and ever bolder mutation finds the rest.
	for failures := 0; len(children) < count; {
		genes, before := slices.Clone(s.ranked[0].genes), len(children)
		if len(children) >= count/4 || failures > 20 {
			genes = s.cross(s.pick(), s.pick())
		}
		for range 1 + failures/40 {
			s.mutate(genes)
		}
		if children = s.add(children, genes); len(children) == before {
			failures++
		}
	}
	return children
}

// pick is a tournament of two among the best.
func (s *search) pick() []int {
	pool := min(parents, len(s.ranked))
	return s.ranked[min(s.random.IntN(pool), s.random.IntN(pool))].genes
}

func (s *search) cross(a, b []int) []int {
	genes := slices.Clone(a)
	for d := range genes {
		if s.random.IntN(2) == 0 {
			genes[d] = b[d]
		}
	}
	return genes
}

// mutate changes one gene, of a dimension that is the likelier the more values it has. Steps along an
// ordered one are of every scale, and stop at its ends, where the best value often lies.
func (s *search) mutate(genes []int) {
	total := 0.0
	for _, d := range s.dimensions {
		total += math.Log(float64(d.values))
	}
	d, draw := 0, s.random.Float64()*total
	for ; d < len(genes)-1 && draw >= math.Log(float64(s.dimensions[d].values)); d++ {
		draw -= math.Log(float64(s.dimensions[d].values))
	}
	values := s.dimensions[d].values
	if !s.dimensions[d].ordered {
		genes[d] = s.random.IntN(values)
		return
	}
	step := int(math.Pow(2*float64(values), s.random.Float64())) * (2*s.random.IntN(2) - 1)
	genes[d] = min(max(genes[d]+step, 0), values-1)
}
