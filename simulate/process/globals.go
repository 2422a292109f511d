package process

import "unsafe"

// A packageState tells how to make and initialise one package's variables.
type packageState struct {
	current    *unsafe.Pointer // the pointer through which the package reaches its variables
	allocate   func() unsafe.Pointer
	initialise func()
}

// registered is filled by init functions, and only read afterwards.
var registered = map[string]*packageState{}

// Register declares that a package keeps its variables in a G, which it
// reaches through *current, and that each rank must call initialise once.
func Register[G any](path string, current **G, initialise func()) {
	registered[path] = &packageState{
		current:    (*unsafe.Pointer)(unsafe.Pointer(current)),
		allocate:   func() unsafe.Pointer { return unsafe.Pointer(new(G)) },
		initialise: initialise,
	}
}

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

// globals are one rank's variables, by package.
type globals []unsafe.Pointer

func newGlobals(packages []*packageState) globals {
	g := make(globals, len(packages))
	for i, pkg := range packages {
		g[i] = pkg.allocate()
	}
	return g
}

// install makes every package use these variables.
func (g globals) install(packages []*packageState) {
	for i, pkg := range packages {
		*pkg.current = g[i]
	}
}
