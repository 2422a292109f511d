package proof

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/goskel/skel/internal/program"
)

// guardInitialisers edits the files of a merged module, loaded as p, so that a program's init
// functions and variable initialisers do nothing unless it is the chosen one.
func guardInitialisers(p *program.Program, files map[string][]byte) {
	for _, pkg := range p.Packages {
		rest, merged := strings.CutPrefix(pkg.PkgPath, mergedModule+"/")
		if !merged || pkg.PkgPath == choicePath {
			continue
		}
		id, _, _ := strings.Cut(rest, "/")
		for i, file := range pkg.Syntax {
			g := &guard{pkg: pkg, file: file, id: id, imports: map[string]string{}}
			for _, decl := range file.Decls {
				g.declaration(decl)
			}
			name := p.DisplayPath(pkg.CompiledGoFiles[i])
			files[name] = apply(p.Fset, files[name], g.edits)
		}
	}
}

// A guard gathers the edits of one file.
type guard struct {
	pkg     *packages.Package
	file    *ast.File
	id      string
	imports map[string]string // added names, by import path
	edits   []edit
}

func (g *guard) declaration(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil && decl.Name.Name == "init" {
			g.insert(decl.Body.Lbrace+1, "if !(%s) { return }; ", g.chosen())
		}
	case *ast.GenDecl:
		if decl.Tok != token.VAR {
			return
		}
		for _, spec := range decl.Specs {
			spec := spec.(*ast.ValueSpec)
			for i, value := range spec.Values {
				if len(spec.Values) == len(spec.Names) {
					g.initialiser(spec.Names[i:i+1], value)
				} else {
					g.initialiser(spec.Names, value)
				}
			}
		}
	}
}

// initialiser wraps a value in a function literal, which leaves the order of initialisation as
// it was. A type that cannot be spelled here fails the build, and the program is built alone.
func (g *guard) initialiser(names []*ast.Ident, value ast.Expr) {
	if g.pkg.TypesInfo.Types[value].Value != nil {
		return
	}
	var results, targets []string
	for i, name := range names {
		targets = append(targets, fmt.Sprint("batch_result", i))
		results = append(results, targets[i]+" "+types.TypeString(g.pkg.TypesInfo.Defs[name].Type(), g.qualify))
	}
	g.insert(value.Pos(), "func() (%s) { if %s { %s = ", strings.Join(results, ", "), g.chosen(), strings.Join(targets, ", "))
	g.insert(value.End(), " }; return }()")
}

func (g *guard) chosen() string { return fmt.Sprintf("%s.ID == %q", g.importName(choicePath), g.id) }

func (g *guard) qualify(pkg *types.Package) string {
	if pkg == g.pkg.Types {
		return ""
	}
	return g.importName(pkg.Path())
}

func (g *guard) importName(path string) string {
	if g.imports[path] == "" {
		g.imports[path] = fmt.Sprint("batch_import", len(g.imports))
		g.insert(g.file.Name.End(), "; import %s %q", g.imports[path], path)
	}
	return g.imports[path]
}

func (g *guard) insert(at token.Pos, format string, args ...any) {
	g.edits = append(g.edits, edit{at, at, fmt.Sprintf(format, args...)})
}
