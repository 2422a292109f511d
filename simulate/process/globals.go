package process

import "unsafe"

// A packageState tells how to make and initialise one package's variables.
type packageState struct {
	slot       int // among a rank's globals
	allocate   func() unsafe.Pointer
	initialise func()
}

// These are filled before main runs, and only read afterwards.
var (
	registered = map[string]*packageState{}
	// switched lists the pointers that follow the running rank.
	switched []switchedPointer
)

type switchedPointer struct {
	pointer *unsafe.Pointer
	slot    int
}

// installed is the running rank's globals. Before there is one, it holds what packages declare.
var installed struct {
	first *unsafe.Pointer
	slots int
}

// Register declares that a package keeps its variables in a G, in that slot of each rank's globals,
// and that each rank must call initialise once. The package reaches them through *current, unless that is nil.
func Register[G any](path string, slot int, current **G, initialise func()) {
	registered[path] = &packageState{slot, func() unsafe.Pointer { return unsafe.Pointer(new(G)) }, initialise}
	if current != nil {
		switched = append(switched, switchedPointer{(*unsafe.Pointer)(unsafe.Pointer(current)), slot})
	}
}

// An Indirect leads to the running rank's G without being switched, so that a switch takes
// the same time however many packages there are. Before is as large as the slots before G's.
type Indirect[Before, G any] struct {
	Rank *struct {
		_    Before
		Vars *G
	}
}

// Reach returns the Indirect of a package, which leads to declared until a rank runs.
func Reach[Before, G any](declared *G) *Indirect[Before, G] {
	slot := int(unsafe.Sizeof(*new(Before)) / unsafe.Sizeof(declared))
	if slot >= installed.slots {
		grown := make(globals, 2*slot+1)
		copy(grown, unsafe.Slice(installed.first, installed.slots))
		installed.first, installed.slots = &grown[0], len(grown)
	}
	unsafe.Slice(installed.first, installed.slots)[slot] = unsafe.Pointer(declared)
	return (*Indirect[Before, G])(unsafe.Pointer(&installed.first))
}

// Unswitched is the pointer that a package with an Indirect registers.
func (*Indirect[_, G]) Unswitched() **G { return nil }

// registeredIn returns those of the named packages that have state.
func registeredIn(order []string) []*packageState {
	var packages []*packageState
	for _, path := range order {
		if pkg := registered[path]; pkg != nil {
			packages = append(packages, pkg)
		}
	}
	return packages
}

// globals are one rank's variables, by slot.
type globals []unsafe.Pointer

func newGlobals(packages []*packageState) globals {
	if len(packages) == 0 {
		return nil
	}
	g := make(globals, packages[len(packages)-1].slot+1) // Slots follow the order of initialisation, with gaps.
	for _, pkg := range packages {
		g[pkg.slot] = pkg.allocate()
	}
	return g
}

// install makes every package use these variables.
func (g globals) install() {
	installed.first = unsafe.SliceData(g)
	for _, s := range switched {
		*s.pointer = g[s.slot]
	}
	if swapped.swaps != nil {
		swapIn()
	}
}
