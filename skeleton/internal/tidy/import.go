package tidy

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/dst"

	"github.com/goskel/skel/skeleton/internal/draft"
)

// fixImports makes each file import what it uses, and what must be initialised before it. It
// drops the files that are left with nothing, and the packages that nothing imports.
func (t *tidier) fixImports() {
	starts := map[*types.Package]bool{}
	mustStart := func(pkg *types.Package) bool { return starts[pkg] || t.Starts[pkg] }
	imported := map[*draft.Package][]*types.Package{}
	for _, pkg := range t.Packages {
		starts[pkg.Types] = slices.ContainsFunc(pkg.Types.Imports(), mustStart) ||
			slices.ContainsFunc(pkg.Files, t.initialises)
		for _, file := range pkg.Files {
			imported[pkg] = append(imported[pkg], t.fixImportsOf(file, mustStart)...)
		}
		first := pkg.Files[0]
		pkg.Files = slices.DeleteFunc(pkg.Files, func(file *draft.File) bool { return len(file.Syntax.Decls) == 0 && file.Original.Doc == nil })
		if len(pkg.Files) == 0 {
			pkg.Files = []*draft.File{first}
		}
	}
	needed := map[*types.Package]bool{}
	for i, pkg := range slices.Backward(t.Packages) {
		if pkg.Name != "main" && !needed[pkg.Types] {
			t.Packages = slices.Delete(t.Packages, i, i+1)
			continue
		}
		for _, other := range imported[pkg] {
			needed[other] = true
		}
	}
}

// initialises reports whether a file has code that runs, to some effect, before main.
func (t *tidier) initialises(file *draft.File) (runs bool) {
	dst.Inspect(file.Syntax, func(n dst.Node) bool {
		switch n := n.(type) {
		case *dst.FuncDecl:
			runs = runs || n.Recv == nil && n.Name.Name == "init"
			return false
		case *dst.ValueSpec:
			runs = runs || slices.ContainsFunc(n.Values, func(e dst.Expr) bool { return !t.isIdle(e) })
			return false
		}
		return !runs
	})
	return runs
}

func (t *tidier) fixImportsOf(file *draft.File, mustStart func(*types.Package) bool) (imported []*types.Package) {
	mentions := t.mentions(file.Syntax, map[types.Object]int{})
	unqualified := t.packagesNamedBare(file)
	keep := func(s dst.Spec) bool {
		spec := s.(*dst.ImportSpec)
		name := file.Package.TypesInfo.PkgNameOf(file.Source(spec).(*ast.ImportSpec))
		pkg := name.Imported()
		sliced := slices.ContainsFunc(t.Packages, func(p *draft.Package) bool { return p.Types == pkg })
		switch {
		case mentions[name] > 0, name.Name() == "." && unqualified[pkg]:
		case mustStart(pkg), name.Name() == "_" && !sliced && pkg.Path() != "embed", pkg.Path() == "embed" && embeds(file.Syntax):
			spec.Name = draft.Blank()
		default:
			return false
		}
		imported = append(imported, pkg)
		return true
	}
	file.Syntax.Decls = slices.DeleteFunc(file.Syntax.Decls, func(decl dst.Decl) bool {
		imports, ok := decl.(*dst.GenDecl)
		if !ok || imports.Tok != token.IMPORT {
			return false
		}
		imports.Specs = draft.Filter(imports.Specs, keep)
		return len(imports.Specs) == 0
	})
	return imported
}

// packagesNamedBare finds the packages whose members the file names without a qualifier.
func (t *tidier) packagesNamedBare(file *draft.File) map[*types.Package]bool {
	found := map[*types.Package]bool{}
	var visit func(dst.Node) bool
	visit = func(n dst.Node) bool {
		switch n := n.(type) {
		case *dst.SelectorExpr:
			dst.Inspect(n.X, visit)
			return false
		case *dst.Ident:
			if object := t.Object(n); object != nil && object.Pkg() != nil && !isMember(object) {
				found[object.Pkg()] = true
			}
		}
		return true
	}
	dst.Inspect(file.Syntax, visit)
	return found
}

func isMember(object types.Object) bool {
	field, ok := object.(*types.Var)
	return ok && field.IsField()
}

func embeds(file *dst.File) (found bool) {
	dst.Inspect(file, func(n dst.Node) bool {
		found = found || n != nil && slices.ContainsFunc(n.Decorations().Start, func(line string) bool { return strings.HasPrefix(line, "//go:embed") })
		return !found
	})
	return found
}
