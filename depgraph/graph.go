package depgraph

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/internal/program"
)

// BuildMode is how SSA is built. Only the naive form has a positioned store for every
// assignment, and only debug information ties a condition to its value.
const BuildMode = ssa.NaiveForm | ssa.InstantiateGenerics | ssa.GlobalDebug | ssa.BareInits

// A Graph is the dependence graph of a program.
type Graph struct {
	Program *program.Program
	Outline *outline.Outline
	Points  *pointsto.Analysis
	// Sliced lists the packages whose source a skeleton rewrites, dependencies first.
	Sliced []*packages.Package
	// Whole lists the packages that are analysed but must be copied as they are, with why.
	Whole map[*packages.Package]string

	packages map[*types.Package]*packages.Package
	inits    map[*types.Package]*pointsto.Instance
	bodies   map[*ssa.Function]*body
	hosts    map[*outline.Unit][]*pointsto.Instance // nil until needed
	writers  map[pointsto.Cell][]Node
	panics   []Node
	messages messages
	files    fileOrder
	// guarded holds the instances in which a panic may be recovered from.
	guarded map[*pointsto.Instance]bool
	mayExit map[*pointsto.Instance]bool
	// failingReturns holds, for each return that always leads to a failure, the way there.
	failingReturns map[Node][]Node
}

// Build analyses a program.
func Build(p *program.Program) *Graph {
	g := &Graph{
		Program:  p,
		Whole:    unsliceable(p),
		packages: map[*types.Package]*packages.Package{},
		inits:    map[*types.Package]*pointsto.Instance{},
		bodies:   map[*ssa.Function]*body{},
	}
	code := ssa.NewProgram(p.Fset, BuildMode)
	var started []*ssa.Package
	for _, pkg := range p.Packages {
		g.packages[pkg.Types] = pkg
		built := code.CreatePackage(pkg.Types, pkg.Syntax, pkg.TypesInfo, true)
		if pkg.TypesInfo != nil {
			started = append(started, built)
		}
		if p.Kind(pkg) >= program.Dependency && g.Whole[pkg] == "" {
			g.Sliced = append(g.Sliced, pkg)
		}
	}
	var roots []*ssa.Function
	for _, pkg := range started {
		pkg.Build()
		roots = append(roots, pkg.Func("init"))
	}
	roots = append(roots, code.Package(p.Main.Types).Func("main"))

	g.Outline = outline.Build(g.Sliced, nil)
	g.Points = pointsto.Analyse(pointsto.Config{
		Program:  code,
		Roots:    roots,
		Analysed: func(pkg *types.Package) bool { return g.packages[pkg] != nil && g.packages[pkg].TypesInfo != nil },
		Thin:     func(pkg *types.Package) bool { return p.Kind(g.packages[pkg]) == program.Adapter },
	})
	for i, pkg := range started {
		g.inits[pkg.Pkg] = g.Points.Roots[i]
	}
	g.index()
	return g
}

func (g *Graph) index() {
	g.panics, g.files = nil, fileOrder{}
	g.indexWriters()
	g.indexMessages()
	g.indexFiles()
	g.findCleanExits()
	g.findGuarded()
	g.findFailingReturns()
}

// unsliceable finds the packages whose Go source is not the whole of them, and what those import.
func unsliceable(p *program.Program) map[*packages.Package]string {
	whole := map[*packages.Package]string{}
	for _, pkg := range slices.Backward(p.Packages) {
		switch {
		case p.Kind(pkg) < program.Dependency:
			delete(whole, pkg)
			continue
		case p.UsesCgo(pkg):
			whole[pkg] = "uses cgo"
		case slices.ContainsFunc(pkg.OtherFiles, func(name string) bool { return strings.HasSuffix(name, ".s") }):
			whole[pkg] = "has assembly"
		case hasLinkname(pkg):
			whole[pkg] = "uses go:linkname"
		case whole[pkg] == "":
			continue
		}
		for _, imported := range pkg.Imports {
			whole[imported] = "is imported by " + pkg.PkgPath + ", which is kept whole"
		}
	}
	return whole
}

func hasLinkname(pkg *packages.Package) bool {
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if strings.HasPrefix(comment.Text, "//go:linkname ") {
					return true
				}
			}
		}
	}
	return false
}

// Package returns the package in which a function's source lies, or nil for a wrapper.
func (g *Graph) Package(fn *ssa.Function) *packages.Package {
	if origin := fn.Origin(); origin != nil {
		fn = origin
	}
	if fn.Pkg == nil {
		return nil
	}
	return g.packages[fn.Pkg.Pkg]
}

// Initialiser is the instance that initialises a package's variables.
func (g *Graph) Initialiser(pkg *types.Package) *pointsto.Instance { return g.inits[pkg] }

// Needs calls visit with each edge out of a node.
func (g *Graph) Needs(n Node, visit func(Edge)) {
	e := edges{g, n.In, visit}
	switch n.Kind {
	case Source:
		e.ofSource(n.Unit)
	case Reached:
		e.ofReached(n.Unit)
	case Runs:
		e.ofRuns()
	case Called:
		e.ofCalled()
	case Executes:
		e.ofExecutes(n.Instruction())
	case Effect:
		e.ofEffect(n.Instruction())
	case Consumes:
		e.ofConsumes(n.External)
	case Value:
		e.ofValue(n.At.(ssa.Value), int(n.Part))
	case Result:
		e.ofResult(int(n.Part))
	case Memory:
		e.ofMemory(pointsto.Cell(n.Part))
	case Stored:
		e.ofStored(n.Instruction(), int(n.move), int(n.Part))
	case Regrown:
		e.ofRegrown(n.At.(*ssa.Call), int(n.Part))
	case Received:
		e.ofReceived(n.External)
	case Sent:
		e.ofSent(n.External)
	case Compared:
		e.ofCompared(pointsto.Cell(n.Part))
	}
}

// edges gives out the edges of one node of an instance.
type edges struct {
	*Graph
	in    *pointsto.Instance
	visit func(Edge)
}

func (e edges) need(to Node, why Reason) { e.visit(Edge{To: to, Why: why}) }

func (e edges) at(in *pointsto.Instance) edges { e.in = in; return e }

func (e edges) unit(u *outline.Unit, why Reason) {
	if u != nil {
		e.need(SourceOf(e.in, u), why)
	}
}

func (e edges) units(list []*outline.Unit, why Reason) {
	for _, u := range list {
		e.unit(u, why)
	}
}

// part asks for one cell of a value, unless it is a constant.
func (e edges) part(v ssa.Value, part int, why Reason) {
	switch v.(type) {
	case nil, *ssa.Const, *ssa.Global, *ssa.Function, *ssa.Builtin:
	default:
		e.need(ValueOf(e.in, v, part), why)
	}
}

// shape asks for scalars, addresses and slice headers.
func (e edges) shape(why Reason, values ...ssa.Value) {
	for _, v := range values {
		e.part(v, 0, why)
	}
}

// whole asks for every cell of a value.
func (e edges) whole(v ssa.Value, why Reason) {
	for part := range e.Points.Size(v.Type()) {
		e.part(v, part, why)
	}
}
