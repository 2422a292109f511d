package depgraph

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
)

func (e edges) ofValue(v ssa.Value, part int) {
	if slot := e.replayed(e.in, v); slot != nil {
		e.unit(slot, Computes)
		return
	}
	if parameter, ok := v.(*ssa.Parameter); ok {
		e.ofParameter(slices.Index(e.in.Fn.Params, parameter), part)
		return
	}
	instr, ok := v.(ssa.Instruction)
	if !ok {
		return
	}
	if hasEffect(instr) || mayPanic(instr) {
		e.need(ExecutesOf(e.in, instr), Computes)
	}
	if load, ok := instr.(*ssa.UnOp); ok && e.ofLocal(load, part) {
		return
	}
	for _, move := range e.Points.Moves(instr) {
		if offset := part - move.To.Offset; !move.To.Indirect && offset >= 0 && offset < e.Points.Size(move.Type) {
			e.moved(move, offset)
		}
	}
	e.ofComputed(instr, part)
}

// moved asks for one part of what a move copies.
func (e edges) moved(move pointsto.Move, part int) {
	switch {
	case move.Collapsed:
		e.shape(Computes, move.From.Value)
	case !move.From.Indirect:
		e.part(move.From.Value, move.From.Offset+part, Computes)
	default:
		e.shape(Computes, move.From.Value)
		for _, cell := range e.Points.Cells(e.in, move.From, move.Boxed, part) {
			e.need(MemoryOf(cell), Writes)
		}
	}
}

// ofComputed asks for what goes into a value other than by being copied.
func (e edges) ofComputed(instr ssa.Instruction, part int) {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		if isConstant(instr.X) || isConstant(instr.Y) {
			if !outline.IsComposite(instr.X.Type()) { // a test for nil looks no further
				e.shape(Computes, instr.X, instr.Y)
				return
			}
		}
		e.compared(instr.X, Computes)
		e.compared(instr.Y, Computes)
	case *ssa.UnOp:
		if instr.Op != token.MUL {
			e.shape(Computes, instr.X)
		}
	case *ssa.Convert:
		e.shape(Computes, instr.X)
		if outline.IsBasic(instr.Type(), types.IsString) {
			e.elements(instr.X)
		} else if pointsto.IsAddressOnly(instr) {
			e.compared(instr.X, Computes)
		}
	case *ssa.FieldAddr:
		e.shape(Computes, instr.X)
	case *ssa.IndexAddr:
		e.shape(Computes, instr.X, instr.Index)
	case *ssa.Slice:
		e.shape(Computes, instr.X, instr.Low, instr.High, instr.Max)
	case *ssa.TypeAssert:
		e.shape(Computes, instr.X)
	case *ssa.Lookup:
		e.length(instr.X, Computes)
	case *ssa.Next:
		e.length(instr.Iter.(*ssa.Range).X, Computes)
	case *ssa.Call:
		e.ofCall(instr, part)
	}
}

// length asks for the shape of a value, and for a map its keys.
func (e edges) length(v ssa.Value, why Reason) {
	e.shape(why, v)
	if _, ok := v.Type().Underlying().(*types.Map); ok && e.replayed(e.in, v) == nil {
		for _, header := range e.Points.Pointees(e.in, v) {
			e.need(MemoryOf(header), Writes)
		}
	}
}

// elements asks for the content of a slice of scalars.
func (e edges) elements(v ssa.Value) {
	for _, cell := range e.Points.Pointees(e.in, v) {
		e.need(MemoryOf(cell), Writes)
	}
}

// compared asks for all that == can see of a value.
func (e edges) compared(v ssa.Value, why Reason) {
	e.whole(v, why)
	for i, part := range e.Points.Layout(v.Type()) {
		if isComparedBy(part) {
			e.referents(e.Points.PartPointees(e.in, v, i), why)
		}
	}
}

func isComparedBy(part pointsto.Part) bool {
	if part.Type == nil {
		return part.Opaque
	}
	switch part.Type.Underlying().(type) {
	case *types.Interface, *types.Pointer:
		return true
	}
	return false
}

func (e edges) referents(targets []pointsto.Cell, why Reason) {
	for _, target := range targets {
		e.need(Node{Kind: Compared, Part: int32(target)}, why)
	}
}

// ofCompared looks inside an interface, or gives a pointer a real address (rule 7).
func (e edges) ofCompared(target pointsto.Cell) {
	object := e.Points.Object(target)
	if object.Kind != pointsto.Box {
		e.storage(object)
		return
	}
	for i, part := range object.Parts {
		cell := object.First + pointsto.Cell(i)
		e.need(MemoryOf(cell), Computes)
		if isComparedBy(part) {
			e.referents(e.Points.Targets(cell), Computes)
		}
	}
}
