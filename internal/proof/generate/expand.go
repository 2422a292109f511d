package generate

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"
)

// holes matches what a fragment leaves open. "Own" means dead in dead code, and live elsewhere.
//
//	#x     a fresh name, the same throughout the fragment
//	$E $C  an own int expression, and an own condition
//	$V     an own place
//	$D $W  a dead expression, and a dead place
//	$I     an own variable, to shadow
//	$N     a count from 0 to 3 that needs nothing dead
//	$K $T  a small constant, and a tag used nowhere else
//	$O     a function that makes its argument matter: to a size if live, to output if dead
//	«...»  a block; see [generator.block]
//
// A digit after a letter makes the holes that share it stand for the same text.
var holes = regexp.MustCompile(`#[a-zA-Z]+|\$[A-Z]\d?|«[^»]*»`)

// A scope is what a hole may use.
type scope struct {
	live, dead []string // addressable int places
	values     []string // live, and not assignable
	deadValues []string
	jumps      []string
	isDead     bool // the code here must be removable
	quiet      bool // expressions have no effects and no markers
	guarded    bool // under a recover
	uniform    bool // all ranks run this, equally often
	depth      int  // of blocks
	nesting    int  // of expressions
}

type generator struct {
	t       *rapid.T
	binding *binding
	calls   []string // fragments that call the functions declared so far
	budget  int      // of compound statements
	names   int
	markers int
	tags    int
	draws   uint64
}

// below draws a number under n. It scrambles the draw, as rapid favours small and extreme values.
func (g *generator) below(n int) int {
	g.draws = (bits.RotateLeft64(g.draws, 29) + rapid.Uint64().Draw(g.t, "choice") + 1) * 0x9e3779b97f4a7c15
	return int(g.draws>>33) % n
}

func pick[T any](g *generator, from []T) T { return from[g.below(len(from))] }

func (g *generator) name(stem string) string {
	g.names++
	return stem + strconv.Itoa(g.names)
}

func (g *generator) expand(s scope, fragment string) string {
	bound := map[string]string{}
	var fill func(hole string) string
	fill = func(hole string) string {
		if items, isBlock := strings.CutPrefix(hole, "«"); isBlock {
			return g.block(s, holes.ReplaceAllStringFunc(strings.TrimSuffix(items, "»"), fill))
		}
		text, known := bound[hole]
		switch {
		case known:
		case hole[0] == '#':
			text = g.name(hole[1:])
			bound[hole] = text
		default:
			if text = g.fill(s, hole[1]); len(hole) > 2 {
				bound[hole] = text
			}
		}
		return text
	}
	return holes.ReplaceAllStringFunc(fragment, fill)
}

func (s scope) places() []string {
	if s.isDead {
		return s.dead
	}
	return s.live
}

func (g *generator) fill(s scope, letter byte) string {
	switch letter {
	case 'E':
		return g.expression(s)
	case 'C':
		s.nesting++
		condition := conditions[0]
		if s.nesting <= 2 {
			condition = pick(g, conditions)
		}
		// Integer arithmetic stays if it decides how much removed work there is to charge for.
		if s.quiet = s.quiet || s.isDead; s.isDead {
			condition = "weighty(" + condition + ")"
		}
		return g.expand(s, condition)
	case 'V':
		return g.recent(s.places())
	case 'D':
		s.isDead = true
		return g.expression(s)
	case 'W':
		return g.recent(s.dead)
	case 'I':
		return g.recent(slices.DeleteFunc(slices.Clone(s.places()), func(place string) bool { return strings.ContainsAny(place, ".[(") }))
	case 'N':
		return fmt.Sprintf("((%s + %d) & 3)", g.recent(slices.Concat(s.values, s.live)), g.below(4))
	case 'K':
		return strconv.Itoa(2 + g.below(8))
	case 'T':
		g.tags++
		return strconv.Itoa(100 + g.tags)
	case 'O':
		if s.isDead {
			return pick(g, []string{"show", "fmt.Println"})
		}
		return "emit"
	}
	panic("generate: no hole $" + string(letter))
}

// recent favours the innermost places.
func (g *generator) recent(places []string) string {
	return places[max(g.below(len(places)), g.below(len(places)))]
}

func (g *generator) expression(s scope) string {
	s.nesting++
	if s.nesting <= 2 && g.below(1+s.nesting) == 0 {
		if !s.isDead && !s.quiet && g.below(6) == 0 {
			return g.expand(s, pick(g, effects))
		}
		return g.expand(s, pick(g, expressions))
	}
	readable := slices.Concat(s.values, s.live)
	if !s.isDead {
		return g.recent(readable)
	}
	operand := g.recent(slices.Concat(readable, s.deadValues, s.dead))
	if s.quiet || g.below(3) == 0 {
		return operand
	}
	g.markers++
	return fmt.Sprintf("(%s + %d)", operand, firstMarker+g.markers)
}

// block makes statements, then uses what the block was offered. Semicolons part the items:
//
//	+p -p =v  an own place, a dead place, and an own value that cannot be assigned
//	^jump     a statement that leaves the block
//	func      the body of a function, which no outer jump can leave
//	dead      code that must be removable
//	shadow    code that may hide a named result, and so cannot use a bare return
//	guard     code under a recover
//	uniform   code that all ranks run alike, if the fragment's is
func (g *generator) block(s scope, items string) string {
	uniform := s.uniform
	s.uniform, s.nesting = false, 0
	s.depth++
	with := func(list []string, item string) []string { return append(slices.Clip(list), item) }
	var uses []string
	for item := range strings.SplitSeq(items, ";") {
		switch item = strings.TrimSpace(item); {
		case item == "":
		case item == "func":
			s.jumps = nil
		case item == "dead":
			s.isDead, s.jumps = true, nil
		case item == "shadow":
			s.jumps = slices.DeleteFunc(slices.Clone(s.jumps), func(jump string) bool { return jump == "return" })
		case item == "guard":
			s.guarded = true
		case item == "uniform":
			s.uniform = uniform
		case item[0] == '^':
			s.jumps = with(s.jumps, item[1:])
		case item[0] == '-', item[0] == '+' && s.isDead:
			s.dead, uses = with(s.dead, item[1:]), append(uses, fmt.Sprintf(pick(g, deadUses), item[1:]))
		case item[0] == '=' && s.isDead:
			s.deadValues, uses = with(s.deadValues, item[1:]), append(uses, "$W += "+item[1:])
		case item[0] == '+':
			s.live, uses = with(s.live, item[1:]), append(uses, fmt.Sprintf(pick(g, liveUses), item[1:]))
		case item[0] == '=':
			s.values, uses = with(s.values, item[1:]), append(uses, fmt.Sprintf(pick(g, liveUses), item[1:]))
		default:
			panic("generate: no block item " + item)
		}
	}
	out := "\n"
	for range 1 + g.below(2) {
		out += g.statement(s)
	}
	for _, use := range uses {
		out += g.expand(s, use) + "\n"
	}
	return out
}

var (
	liveUses = []string{"emit(%s)", "emit(%s)", "$V += %s", "$V -= 3 * %s"}
	deadUses = []string{"show(%s)", "fmt.Println(%s)", "$W += %s"}

	plantsDead = regexp.MustCompile(`\$[DW]|[«;] ?(dead|-)`)
)

func (g *generator) statement(s scope) string {
	for {
		if fragment := g.fragment(s); !s.guarded || !plantsDead.MatchString(fragment) {
			if strings.Contains(fragment, "«") {
				g.budget--
			}
			return removable(g.expand(s, fragment))
		}
	}
}

func (g *generator) fragment(s scope) string {
	const deepest = 6
	roll := g.below(100)
	switch {
	case len(s.jumps) > 0 && g.below(4) == 0:
		return "if $C {\n" + pick(g, s.jumps) + "\n}"
	case g.budget <= 0 || s.depth >= deepest || s.depth > 0 && g.below(5) == 0:
		if roll < 25 && !s.isDead {
			return pick(g, simpleLive)
		}
		return pick(g, simple)
	case s.uniform && g.below(5) < 2:
		return pick(g, slices.Concat(messages, g.binding.messages))
	case roll < 30:
		return pick(g, data)
	case roll < 58:
		return pick(g, control)
	case roll < 72:
		return pick(g, library)
	case s.isDead:
		return pick(g, simple)
	case roll < 84:
		return "«dead»"
	case roll < 88 && len(g.calls) > 0 && s.depth < 3 && !s.guarded:
		return pick(g, g.calls)
	}
	return pick(g, liveOnly)
}
