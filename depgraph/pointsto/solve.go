package pointsto

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Config says what to analyse.
type Config struct {
	Program *ssa.Program
	Roots   []*ssa.Function
	// Analysed reports whether the package's function bodies are read, rather than summarised.
	Analysed func(*types.Package) bool
	// Thin reports whether the package only wraps another, so that each call must have its own instance.
	Thin func(*types.Package) bool
}

// An Analysis is the solved points-to relation and call graph.
type Analysis struct {
	Roots     []*Instance
	Instances []*Instance // callers come before the instances that they gave rise to
	Externals []*External

	program        *ssa.Program
	analysed, thin func(*types.Package) bool

	layouts    map[types.Type][]Part
	arrays     map[types.Type]*types.Array
	pointers   map[*types.Named]*types.Pointer
	frames     map[*ssa.Function]*frame
	shared     map[sharedKey]*Instance
	allowances map[ssa.Instruction]*int
	bindings   map[bindingKey]*Binding
	states     map[string]*Object
	constants  map[ssa.Value]Cell
	literals   map[literalKey]Cell
	panics     Cell // every value passed to panic

	programSize, clonedSize int

	owners  []*Object // by cell; nil for a value
	nodes   []*node   // by cell; nil until something points or flows
	edges   map[[2]Cell]struct{}
	changed []Cell
}

// A node is the solver's state for one cell.
type node struct {
	index    map[Cell]struct{} // of all the targets, once they are too many to search
	pending  []Cell            // targets that successors and watchers have yet to see
	settled  []Cell
	next     []Cell
	watchers []func(target Cell)
}

// Analyse solves the program from its roots.
func Analyse(config Config) *Analysis {
	a := &Analysis{
		program: config.Program, analysed: config.Analysed, thin: config.Thin,
		layouts:    map[types.Type][]Part{},
		arrays:     map[types.Type]*types.Array{},
		pointers:   map[*types.Named]*types.Pointer{},
		frames:     map[*ssa.Function]*frame{},
		shared:     map[sharedKey]*Instance{},
		allowances: map[ssa.Instruction]*int{},
		bindings:   map[bindingKey]*Binding{},
		states:     map[string]*Object{},
		constants:  map[ssa.Value]Cell{},
		literals:   map[literalKey]Cell{},
		edges:      map[[2]Cell]struct{}{},
	}
	a.reserve(1, nil) // NoCell
	a.panics = a.reserve(1, nil)
	for _, root := range config.Roots {
		a.Roots = append(a.Roots, a.newInstance(root, nil, nil))
	}
	// Instances are taken in order of creation, so shallow calls get the cloning budget first.
	for i := 0; i < len(a.Instances); i++ {
		a.constrain(a.Instances[i])
		a.propagate()
	}
	return a
}

// Targets returns the cells of memory that c may point to. The caller must not change them.
func (a *Analysis) Targets(c Cell) []Cell {
	if n := a.nodes[c]; n != nil {
		return n.settled
	}
	return nil
}

// Pointees returns the cells that a pointer-like value of an instance may point to.
func (a *Analysis) Pointees(in *Instance, v ssa.Value) []Cell { return a.Targets(a.cellOf(in, v)) }

// PartPointees is Pointees for one cell of a struct or array value.
func (a *Analysis) PartPointees(in *Instance, v ssa.Value, part int) []Cell {
	if first := a.cellOf(in, v); first != NoCell {
		return a.Targets(first + Cell(part))
	}
	return nil
}

func (a *Analysis) node(c Cell) *node {
	if a.nodes[c] == nil {
		a.nodes[c] = new(node)
	}
	return a.nodes[c]
}

// point records that c may point to target.
func (a *Analysis) point(c, target Cell) {
	if c == NoCell || target == NoCell {
		return
	}
	if n := a.node(c); n.isNew(target) {
		if len(n.pending) == 0 {
			a.changed = append(a.changed, c)
		}
		n.pending = append(n.pending, target)
	}
}

// isNew reports whether the node lacks a target, which the caller must then add.
func (n *node) isNew(target Cell) bool {
	const searchable = 32
	if n.index == nil && len(n.settled)+len(n.pending) < searchable {
		return !slices.Contains(n.settled, target) && !slices.Contains(n.pending, target)
	}
	if n.index == nil {
		n.index = map[Cell]struct{}{}
		for _, known := range slices.Concat(n.settled, n.pending) {
			n.index[known] = struct{}{}
		}
	}
	_, known := n.index[target]
	n.index[target] = struct{}{}
	return !known
}

// flow records that to may point to whatever from does.
func (a *Analysis) flow(to, from Cell) {
	edge := [2]Cell{to, from}
	if _, known := a.edges[edge]; known || to == from || to == NoCell || from == NoCell {
		return
	}
	a.edges[edge] = struct{}{}
	n := a.node(from)
	n.next = append(n.next, to)
	for _, target := range n.settled {
		a.point(to, target)
	}
}

// flowAs is flow, for the targets that a value of type t admits.
func (a *Analysis) flowAs(t types.Type, to, from Cell) {
	a.watch(from, func(target Cell) {
		if a.admits(t, target) {
			a.point(to, target)
		}
	})
}

// flowValue makes each pointer in a value of type t flow to its place in another.
func (a *Analysis) flowValue(t types.Type, to, from Cell) {
	if from == NoCell {
		return
	}
	for i, part := range a.Layout(t) {
		if part.Pointer {
			a.flow(to+Cell(i), from+Cell(i))
		}
	}
}

// watch calls react once for each target that c has or gains.
func (a *Analysis) watch(c Cell, react func(target Cell)) {
	if c == NoCell {
		return
	}
	n := a.node(c)
	n.watchers = append(n.watchers, react)
	for _, target := range n.settled {
		react(target)
	}
}

func (a *Analysis) propagate() {
	for i := 0; i < len(a.changed); i++ {
		n := a.nodes[a.changed[i]]
		news := n.pending
		n.pending = nil
		n.settled = append(n.settled, news...)
		// Whatever these add to n from here on has seen the settled targets already.
		next, watchers := n.next, n.watchers
		for _, target := range news {
			for _, to := range next {
				a.point(to, target)
			}
			for _, react := range watchers {
				react(target)
			}
		}
	}
	a.changed = a.changed[:0]
}
