package skeleton

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"github.com/dave/dst"

	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/internal/manifest"
	"github.com/goskel/skel/skeleton/internal/draft"
	"github.com/goskel/skel/slicer"
)

// findRealCalls finds the calls whose changes to files are real, in a draft that has been pruned
// and so has one declaration for each version. It returns a function that marks them, for when
// the draft has been tidied.
func (a *Analysis) findRealCalls(d *draft.Draft) (mark func()) {
	type key struct {
		version *slicer.Version
		lparen  token.Pos
	}
	marks := map[key]slicer.Mark{}
	for _, call := range a.Slice.MarkedCalls() {
		if k := (key{a.Slice.VersionOf(call.In), call.Lparen}); call.In != nil {
			marks[k] = max(marks[k], call.Mark)
		}
	}
	var edits []func()
	for _, pkg := range d.Packages {
		for _, file := range pkg.Files {
			a.eachVersion(file, func(decl dst.Decl, v *slicer.Version) {
				dst.Inspect(decl, func(n dst.Node) bool {
					call, _ := n.(*dst.CallExpr)
					if original, ok := file.Source(n).(*ast.CallExpr); ok && call != nil && file.Source(call.Fun) == original.Fun {
						if mark := marks[key{v, original.Lparen}]; mark != slicer.Unmarked {
							edits = append(edits, func() {
								call.Fun = &dst.CallExpr{Fun: file.At(original.Pos()).Runtime(mark.String()), Args: []dst.Expr{call.Fun}}
							})
						}
					}
					return len(marks) > 0
				})
			})
		}
	}
	return func() {
		for _, edit := range edits {
			edit()
		}
	}
}

// eachVersion visits the declarations of a pruned file, each with the version that it stands for.
func (a *Analysis) eachVersion(file *draft.File, visit func(dst.Decl, *slicer.Version)) {
	s, seen := a.Slice, map[ast.Node]int{}
	for _, decl := range file.Syntax.Decls {
		original := file.Source(decl)
		if _, isFunction := decl.(*dst.FuncDecl); !isFunction {
			visit(decl, s.VersionOf(s.Graph.Initialiser(file.Package.Types)))
		} else if versions := s.Versions(s.Graph.Outline.Unit(outline.Func, original)); seen[original] < len(versions) {
			visit(decl, versions[seen[original]])
		}
		seen[original]++
	}
}

// describeRealCalls lists the lines that have a mark, in the order of the source.
func (a *Analysis) describeRealCalls() (lines []string) {
	p := a.Slice.Graph.Program
	for _, call := range slices.SortedFunc(slices.Values(a.Slice.MarkedCalls()), func(x, y slicer.MarkedCall) int {
		fileX, lineX := p.Origin(x.Lparen)
		fileY, lineY := p.Origin(y.Lparen)
		return cmp.Or(cmp.Compare(fileX, fileY), cmp.Compare(lineX, lineY))
	}) {
		lines = append(lines, p.Place(call.Lparen)+"  "+p.SourceLine(call.Lparen))
	}
	return slices.Compact(lines)
}

// realCalls lists the marks in the packages that are copied whole, for the manifest.
func (a *Analysis) realCalls() (calls []manifest.RealCall) {
	for _, call := range a.Slice.MarkedCalls() {
		file, line := a.Slice.Graph.Program.Origin(call.Lparen)
		if real := (manifest.RealCall{File: file, Line: line, Callee: call.Callee, Mark: call.Mark.String()}); call.In == nil && !slices.Contains(calls, real) {
			calls = append(calls, real)
		}
	}
	return calls
}
