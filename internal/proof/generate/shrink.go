package generate

import (
	"cmp"
	"slices"
	"strings"
)

// A span is the lines of one statement, from its opening to just past its closing.
type span struct{ from, to int }

// Shrink returns a program with fewer statements that still fails. It calls fails at most
// the given number of times, on up to width programs that it should judge together.
func (p Program) Shrink(rounds, width int, fails func([]Program) []bool) Program {
	untried := p.statements()
	var spare []span // each could go alone in the last round
	for ; rounds > 0 && len(untried)+len(spare) > 0; rounds-- {
		// Try the spare statements all at once, then fewer of them, then new ones, the longest first.
		var cuts [][]span
		for n := len(spare); n > 0; n /= 2 {
			cuts = append(cuts, spare[:n])
		}
		if len(spare) == 0 {
			for _, s := range untried[:min(width, len(untried))] {
				cuts = append(cuts, []span{s})
			}
			untried = untried[len(cuts):]
		}
		candidates := make([]Program, len(cuts))
		for i, cut := range cuts {
			candidates[i] = p.without(cut)
		}
		verdicts := fails(candidates)
		if len(spare) == 0 {
			for i, cut := range cuts {
				if verdicts[i] {
					spare = append(spare, cut...)
				}
			}
			continue
		}
		if best := slices.Index(verdicts, true); best >= 0 {
			p, untried = candidates[best], slices.Concat(spare[len(cuts[best]):], untried)
		}
		spare, untried = nil, slices.DeleteFunc(untried, func(s span) bool { return p.lines[s.from] == "" })
	}
	return p
}

// statements lists what may be left out, the longest first.
func (p Program) statements() (spans []span) {
	var open []int
	for i, line := range p.lines {
		switch strings.TrimSpace(line) {
		case opening:
			open = append(open, i)
		case closing:
			spans, open = append(spans, span{open[len(open)-1], i + 1}), open[:len(open)-1]
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(b.to-b.from, a.to-a.from) })
	return spans
}

// without blanks lines, so that other spans stay valid.
func (p Program) without(cut []span) Program {
	p.lines = slices.Clone(p.lines)
	for _, s := range cut {
		clear(p.lines[s.from:s.to])
	}
	return p
}
