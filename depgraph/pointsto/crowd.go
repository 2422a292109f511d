package pointsto

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/goskel/skel/depgraph/summary"
)

// When n functions each put an object into one container and read from it, each of them points to
// n objects, and the relation grows with n². No solver can avoid that. So once the relation has
// outgrown the program, the objects of one type that crowd a cell are merged into one. They were
// aliases already, so little precision is lost, and no soundness.
const (
	factsBase           = 300_000
	factsPerInstruction = 8
	stepsPerFact        = 32
	// crowdSize is how many objects of a class make a crowd.
	crowdSize = 16
)

type crowds struct {
	facts     int // pairs of a cell and a target
	merges    int
	canonical typeutil.Map
}

// A crowd is what a node knows about the objects that it merges.
type crowd struct {
	homes map[class]*Object
	// countAt is the size of the node's set at which its classes are counted again.
	countAt int
}

// Objects of one class have the same layout, and may be merged.
type class struct {
	kind    ObjectKind
	typ     types.Type
	opens   summary.Access
	foreign *types.Package
	made    *typeSet
}

// classOf returns false for an object whose identity says what it does.
func (a *Analysis) classOf(o *Object) (class, bool) {
	if o.Kind == Closure || o.State != "" || o.Setting || o.sealed {
		return class{}, false
	}
	if o.class == nil {
		t := o.Type
		if _, ok := types.Unalias(t).(*types.Array); ok && o.Kind == Variable {
			t = anyLength(t)
		}
		if t != nil {
			if a.canonical.At(t) == nil {
				a.canonical.Set(t, t)
			}
			t = a.canonical.At(t).(types.Type)
		}
		o.class = &class{o.Kind, t, o.Opens, o.foreign, o.made}
	}
	return *o.class, true
}

// thin merges the objects that crowd a node, before its successors see them.
func (a *Analysis) thin(n *node) {
	if a.config.isOpen() || !a.config.Coarse && (n.isPool || a.facts+a.steps/stepsPerFact < factsBase+factsPerInstruction*a.programSize) {
		return
	}
	candidates := n.pending
	if size := len(n.settled) + len(n.pending); size > crowdSize && (n.crowd == nil || size > n.crowd.countAt) {
		candidates = a.current(slices.Concat(n.settled, n.pending))
		a.findCrowds(n, candidates)
	}
	if n.crowd == nil {
		return
	}
	homes := n.crowd.homes
	for _, target := range slices.Clone(candidates) {
		object := a.owners[a.merged(target)]
		if c, ok := a.classOf(object); ok && homes[c] != nil {
			a.merge(a.owners[a.merged(homes[c].First)], object)
		}
	}
	n = n.leader()
	pending := n.pending
	n.pending = nil
	for _, target := range pending {
		a.add(n, target)
	}
}

func (a *Analysis) findCrowds(n *node, targets set) {
	if n.crowd == nil {
		n.crowd = &crowd{homes: map[class]*Object{}}
	}
	n.crowd.countAt = 2 * (len(n.settled) + len(n.pending))
	counts := map[class]int{}
	for i, target := range targets {
		c, ok := a.classOf(a.owners[target])
		if !ok || i > 0 && a.owners[targets[i-1]] == a.owners[target] {
			continue
		}
		if counts[c] += max(len(a.owners[target].Members), 1); counts[c] >= crowdSize && n.crowd.homes[c] == nil {
			home := a.newObject(c.kind, c.typ, nil, nil)
			home.Opens, home.foreign, home.made, home.Members = c.opens, c.foreign, c.made, []*Object{}
			n.crowd.homes[c] = home
		}
	}
}

// merge lets home stand for another object too.
func (a *Analysis) merge(home, object *Object) {
	if home == object {
		return
	}
	if len(object.Members) > len(home.Members) {
		home, object = object, home
	}
	a.merges++
	object.home = home
	if object.Members == nil {
		home.Members = append(home.Members, object)
	}
	home.Members = append(home.Members, object.Members...)
	for i, part := range object.Parts {
		if part.Pointer {
			a.unify(a.node(home.First+Cell(i)), a.node(object.First+Cell(i)))
		}
	}
}

// merged returns the cell that stands for a cell of memory, which is itself unless its object was merged.
func (a *Analysis) merged(c Cell) Cell {
	for object := a.owners[c]; object != nil && object.home != nil; object = object.home {
		c += object.home.First - object.First
	}
	return c
}

// current turns a list of cells into the set of those that stand for them, in place.
func (a *Analysis) current(cells []Cell) set {
	for i, c := range cells {
		cells[i] = a.merged(c)
	}
	return setOf(cells)
}
