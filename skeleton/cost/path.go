package cost

import (
	"fmt"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
)

// A path is an expression that reads memory and does nothing else, such as len(s.grid.rows).
type path struct {
	parent *path
	step   step
	key    string
	typ    types.Type // as the source at the region sees it

	variable *types.Var // of a variable or field
	field    int
	index    sum
}

type step uint8

const (
	variableStep step = iota
	derefStep
	fieldStep
	indexStep
	lengthStep
)

func variablePath(v *types.Var) *path {
	return &path{step: variableStep, variable: v, typ: v.Type(), key: fmt.Sprint(v.Name(), "@", v.Pos())}
}

// The steps below yield nil if they cannot be written, and so does a step from nil.

func (p *path) deref() *path {
	if p == nil {
		return nil
	}
	pointer, ok := p.typ.Underlying().(*types.Pointer)
	if !ok {
		return nil
	}
	return &path{parent: p, step: derefStep, typ: pointer.Elem(), key: p.key + ".*"}
}

func (p *path) selected(i int, from *types.Package) *path {
	if p == nil {
		return nil
	}
	structure, ok := p.typ.Underlying().(*types.Struct)
	if !ok || i >= structure.NumFields() {
		return nil
	}
	field := structure.Field(i)
	if !field.Exported() && field.Pkg() != from {
		return nil
	}
	return &path{parent: p, step: fieldStep, variable: field, field: i, typ: field.Type(), key: p.key + "." + field.Name()}
}

func (p *path) indexed(index sum) *path {
	if p == nil {
		return nil
	}
	switch container := outline.CoreType(p.typ).(type) {
	case *types.Array:
		if i, fixed := index.constant(); fixed && (i < 0 || int64(i) >= container.Len()) {
			return nil
		}
	case *types.Slice:
		if i, _ := index.constant(); i < 0 {
			return nil
		}
	default:
		return nil
	}
	return &path{parent: p, step: indexStep, index: index, typ: pointsto.Elem(outline.CoreType(p.typ)), key: fmt.Sprint(p.key, index)}
}

func (p *path) length() *path {
	if p == nil {
		return nil
	}
	switch outline.CoreType(p.typ).(type) {
	case *types.Slice, *types.Map, *types.Basic:
		return &path{parent: p, step: lengthStep, typ: types.Typ[types.Int], key: "len " + p.key}
	}
	return nil
}

func (p *path) root() *types.Var {
	for p.parent != nil {
		p = p.parent
	}
	return p.variable
}

// cells returns the memory that a path denotes in an instance, and adds to read what it goes through.
func (p *planner) cells(in *pointsto.Instance, at *path, read *[]pointsto.Cell) (cells []pointsto.Cell) {
	points := p.graph.Points
	if at.step == variableStep {
		for _, home := range p.homes(in, at.variable) {
			cells = append(cells, points.Pointees(home.in, home.value)...)
		}
		return cells
	}
	for _, cell := range p.cells(in, at.parent, read) {
		part := points.Part(cell)
		_, isArray := at.parent.typ.Underlying().(*types.Array)
		_, isMap := outline.CoreType(at.parent.typ).(*types.Map)
		switch {
		case at.step == fieldStep && part.Opaque:
			cells = append(cells, cell)
		case at.step == fieldStep:
			if structure, ok := outline.Underlying(part.Type).(*types.Struct); ok && at.field < structure.NumFields() {
				cells = append(cells, cell+pointsto.Cell(points.Offset(part.Type, at.field)))
			}
		case at.step == indexStep && isArray:
			cells = append(cells, points.Shift(cell, 1))
		case at.step == lengthStep && !isMap:
			cells = append(cells, cell)
		default:
			*read = append(*read, cell)
			cells = append(cells, points.Targets(cell)...)
		}
	}
	return cells
}

// A located value is an SSA value in one instance.
type located struct {
	in    *pointsto.Instance
	value ssa.Value
}

// homes returns the allocations behind a variable that is in scope in an instance.
func (p *planner) homes(in *pointsto.Instance, variable *types.Var) (homes []located) {
	if variable.Parent() == variable.Pkg().Scope() {
		return []located{{in, in.Fn.Prog.Package(variable.Pkg()).Var(variable.Name())}}
	}
	var search func(*pointsto.Instance)
	search = func(in *pointsto.Instance) {
		for _, alloc := range p.factsOf(in).variables[variable.Pos()] {
			homes = append(homes, located{in, alloc})
		}
		for _, loop := range in.Loops {
			search(loop)
		}
	}
	for ; in != nil && homes == nil; in = in.Enclosing() {
		search(in)
	}
	return homes
}

// needs lists what the skeleton must keep for a path to have its true value in an instance.
func (p *planner) needs(in *pointsto.Instance, at *path) (nodes []depgraph.Node) {
	var read []pointsto.Cell
	last := p.cells(in, at, &read)
	for _, cell := range append(read, last...) {
		if cell != pointsto.NoCell {
			nodes = append(nodes, depgraph.MemoryOf(cell))
		}
	}
	if declaration, ok := p.graph.Declaration(in, at.root()); ok {
		nodes = append(nodes, declaration)
	}
	return nodes
}
