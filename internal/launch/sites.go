package launch

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"sort"
	"strings"

	"github.com/goskel/skel/internal/launch/internal/rewrite"
	"github.com/goskel/skel/internal/manifest"
	"github.com/goskel/skel/internal/program"
	"github.com/goskel/skel/simulate/trace"
)

// A sourceFile is one of the user's files as it runs.
type sourceFile struct {
	lines     [][]byte
	syntax    *ast.File
	positions *token.File
}

// describe turns sites into a trace's, with the text of each line as it runs.
func (in *inputs) describe(sites []rewrite.Site) []trace.Site {
	const longestText = 200
	described := make([]trace.Site, len(sites))
	for i, site := range sites {
		file, number := in.sources[cmp.Or(site.SkeletonFile, site.File)], cmp.Or(site.SkeletonLine, site.Line)
		line := bytes.TrimSpace(file.lines[number-1])
		described[i] = trace.Site{
			File: site.File, Line: site.Line, SkeletonFile: site.SkeletonFile, SkeletonLine: site.SkeletonLine, MPI: site.Communicates,
			Text: strings.ToValidUTF8(string(line[:min(len(line), longestText)]), ""), Function: file.functionAt(number),
		}
	}
	return described
}

func (f sourceFile) functionAt(line int) string {
	lineOf := func(pos token.Pos) int { return f.positions.PositionFor(pos, false).Line }
	decls := f.syntax.Decls
	for _, decl := range decls[sort.Search(len(decls), func(i int) bool { return line <= lineOf(decls[i].End()) }):] {
		if lineOf(decl.Pos()) > line {
			break
		}
		if fn, ok := decl.(*ast.FuncDecl); ok {
			return f.syntax.Name.Name + "." + receiverOf(fn) + fn.Name.Name
		}
	}
	return ""
}

func sourceOf(p *program.Program) trace.Source {
	source := trace.Source{Dir: cmp.Or(p.SkeletonDir, p.Dir), Tags: p.Tags, Hashes: map[string]string{}}
	if p.Manifest != nil {
		for name, file := range p.Manifest.Sources {
			if file.Own && path.Ext(name) == ".go" {
				source.Hashes[name] = file.Hash
			}
		}
		return source
	}
	p = p.Unedited()
	for _, pkg := range p.Packages {
		if p.Kind(pkg) != program.User {
			continue
		}
		for _, name := range pkg.GoFiles {
			text, _ := p.ReadFile(name) // The build reports a file that has gone.
			source.Hashes[p.DisplayPath(name)] = manifest.Hash(name, text)
		}
	}
	return source
}
