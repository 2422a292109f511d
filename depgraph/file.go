package depgraph

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/depgraph/summary"
)

// fileOrder is what it takes to tell whether a file may be written before it is read (rule 6).
type fileOrder struct {
	writes []*pointsto.External
	// partners holds the MPI calls by family: those that can order one rank after another.
	partners map[string][]*pointsto.External
}

func (g *Graph) indexFiles() {
	g.files.partners = map[string][]*pointsto.External{}
	for _, external := range g.Points.Externals {
		if g.usesFiles(external, external.Writes, summary.Writing) {
			g.files.writes = append(g.files.writes, external)
		}
		if family := familyOf(external); family != "" {
			g.files.partners[family] = append(g.files.partners[family], external)
		}
	}
}

func (g *Graph) usesFiles(external *pointsto.External, cells []pointsto.Cell, access summary.Access) bool {
	return external.Summary.Files&access != 0 || slices.ContainsFunc(cells, func(cell pointsto.Cell) bool {
		return g.Points.Object(cell).Opens&access != 0
	})
}

// familyOf names the MPI calls that a call may wait for, or is "" if it waits for none.
func familyOf(external *pointsto.External) string {
	switch {
	case external.Summary.Role != summary.Communicate:
		return ""
	case external.Summary.MPI != nil:
		return external.Summary.MPI.Family
	}
	switch name := external.Function.Name(); name {
	case "Init", "Finalize", "Barrier", "Split", "Dup", "Create":
		return name
	}
	return summary.PointToPoint // a probe, wait or test
}

// fileWritesBefore lists the calls that may have written a file that this one reads.
func (g *Graph) fileWritesBefore(read *pointsto.External) []*pointsto.External {
	reads := g.usesFiles(read, read.Reads, summary.Reading)
	if len(g.files.writes) == 0 || !reads && read.Summary.Files&summary.Finding == 0 {
		return nil
	}
	h := history{
		Graph: g, calls: map[*pointsto.Call]bool{}, started: map[*pointsto.Call]bool{},
		blocks: map[blockIn]bool{}, families: map[string]bool{},
	}
	h.before(read.Call)
	return slices.DeleteFunc(slices.Clone(g.files.writes), func(write *pointsto.External) bool {
		return !h.unordered && !h.calls[write.Call] || !reads && write.Summary.Files&summary.Arranging == 0
	})
}

// A history gathers the calls that may come before some point, on its rank or, through MPI, on another.
type history struct {
	*Graph
	calls, started map[*pointsto.Call]bool
	blocks         map[blockIn]bool
	families       map[string]bool
	unordered      bool // anything may come before
}

type blockIn struct {
	in    *pointsto.Instance
	block *ssa.BasicBlock
}

func (h *history) before(call *pointsto.Call) {
	if h.started[call] {
		return
	}
	h.started[call] = true
	switch call.Instr.(type) {
	case *ssa.Go:
		h.unordered = true
	case *ssa.Defer:
		h.includeAll(Host(call.Caller))
	}
	block := call.Instr.Block()
	h.scan(call.Caller, block, slices.Index(block.Instrs, call.Instr))
	for _, binding := range call.Caller.Callers {
		if binding.Via != nil { // a library may call back again and again, or from a goroutine
			h.include(binding.Call)
			h.unordered = h.unordered || binding.Via.Summary.Role == summary.Synchronise
		}
		h.before(binding.Call)
	}
	for _, root := range h.Points.Roots {
		if root == call.Caller {
			break
		}
		if slices.Contains(h.Points.Roots, call.Caller) {
			h.includeAll(root)
		}
	}
}

func (h *history) scan(in *pointsto.Instance, block *ssa.BasicBlock, end int) {
	for _, instr := range block.Instrs[:end] {
		if _, later := instr.(*ssa.Defer); in.Call(instr) != nil && !later {
			h.include(in.Call(instr))
		}
	}
	for _, earlier := range block.Preds {
		if key := (blockIn{in, earlier}); !h.blocks[key] {
			h.blocks[key] = true
			h.scan(in, earlier, len(earlier.Instrs))
		}
	}
}

func (h *history) includeAll(in *pointsto.Instance) {
	for _, call := range in.Calls {
		h.include(call)
	}
}

func (h *history) include(call *pointsto.Call) {
	if h.calls[call] {
		return
	}
	h.calls[call] = true
	for _, binding := range call.Bindings {
		h.includeAll(binding.Callee)
	}
	for _, external := range call.Externals {
		if waitsForTime(external) { // as in waiting for a file to appear
			h.unordered = true
		}
		if family := familyOf(external); family != "" && !h.families[family] {
			h.families[family] = true
			for _, partner := range h.files.partners[family] {
				h.before(partner.Call)
			}
		}
	}
}

func waitsForTime(external *pointsto.External) bool {
	if external.Summary.Role != summary.Synchronise {
		return false
	}
	name := external.Function.FullName()
	return external.Function.Pkg().Path() == "time" || strings.Contains(name, "Timeout") || strings.Contains(name, "Deadline") || name == "runtime.Gosched"
}
