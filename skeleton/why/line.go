package why

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/internal/program"
	"github.com/goskel/skel/skeleton"
	"github.com/goskel/skel/slicer"
)

// A line is the code that a user has asked about.
type line struct {
	*skeleton.Analysis
	program *program.Program
	// units are the statement or function there, and the statements in its header.
	units []*outline.Unit
}

// Line explains why the code at a place, written FILE:LINE, stays or goes.
func Line(a *skeleton.Analysis, place string) (string, error) {
	l := &line{Analysis: a, program: a.Slice.Graph.Program}
	if err := l.find(place); err != nil {
		return "", err
	}
	if chain := a.Slice.ShortestChain(l.matches); chain != nil {
		return l.whyKept(chain), nil
	}
	return l.whyRemoved(), nil
}

func (l *line) matches(n depgraph.Node) bool {
	if n.Kind != depgraph.Source {
		return false
	}
	return slices.Contains(l.units, n.Unit.Stmt) || l.units[0].Kind == outline.Func && n.Unit.Func == l.units[0] && n.Unit.Kind != outline.Func
}

func (l *line) pos() token.Pos { return l.units[0].Pos() }

func (l *line) find(place string) error {
	name, number := place, 0
	// A compiler's file:line:column will do.
	for range 2 {
		if i := strings.LastIndexByte(name, ':'); i >= 0 {
			if n, err := strconv.Atoi(name[i+1:]); err == nil {
				name, number = name[:i], n
			}
		}
	}
	if number < 1 {
		return fmt.Errorf("%q is not a place; write FILE:LINE, such as main.go:42", place)
	}
	file, err := l.findFile(name)
	if err != nil {
		return err
	}
	tokens := l.program.Fset.File(file.FileStart)
	if number > tokens.LineCount() {
		return fmt.Errorf("%s: the file has only %d lines", place, tokens.LineCount())
	}
	lineOf := func(pos token.Pos) int { return tokens.PositionFor(pos, false).Line }
	var around *outline.Unit
	ast.Inspect(file, func(n ast.Node) bool {
		if n == nil || lineOf(n.Pos()) > number || lineOf(n.End()) < number {
			return false
		}
		u := l.Slice.Graph.Outline.Unit(outline.Statement, n)
		if _, declared := n.(*ast.FuncDecl); declared {
			u = l.Slice.Graph.Outline.Unit(outline.Func, n)
		}
		switch n.(type) {
		case *ast.AssignStmt, *ast.ExprStmt, *ast.ReturnStmt, *ast.ValueSpec, *ast.GoStmt, *ast.DeferStmt:
			around = u // The line may continue it.
		case *ast.BlockStmt:
			around = nil
		}
		if u != nil && lineOf(n.Pos()) == number && (u.Kind != outline.Func || lineOf(n.End()) > number) {
			l.units = append(l.units, u)
		}
		return true
	})
	if l.units == nil && around != nil {
		l.units = []*outline.Unit{around}
	}
	if l.units == nil {
		return fmt.Errorf("%s: no statement or function starts on that line, which reads %q", place, skeleton.SourceLine(l.program, tokens.LineStart(number)))
	}
	return nil
}

// findFile takes a file's name as reports print it, as a path, or as the end of either.
func (l *line) findFile(name string) (*ast.File, error) {
	absolute, _ := filepath.Abs(name)
	absolute, _ = filepath.EvalSymlinks(absolute)
	name = filepath.ToSlash(filepath.Clean(name))
	var exact, ending []*ast.File
	var names []string
	for _, pkg := range l.Slice.Graph.Sliced {
		for _, file := range pkg.Syntax {
			path := l.program.Position(file.Package).Filename
			switch display := l.program.DisplayPath(path); {
			case display == name:
				return file, nil
			case path == absolute:
				exact = append(exact, file)
			case strings.HasSuffix(filepath.ToSlash(path), "/"+name):
				ending, names = append(ending, file), append(names, display)
			}
		}
	}
	switch {
	case exact != nil:
		return exact[0], nil
	case len(ending) == 1:
		return ending[0], nil
	case len(ending) > 1:
		return nil, fmt.Errorf("%s could be %s; name one", name, strings.Join(names, " or "))
	}
	return nil, fmt.Errorf("%s is not among the files that are sliced for %s", name, l.program.Main.PkgPath)
}

func (l *line) whyRemoved() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s is removed:\n\n%s\n", skeleton.Place(l.program, l.pos()), quote(l.program, l.pos()))
	for _, d := range l.Directives {
		if d.Drops(l.pos()) {
			return text.String() + fmt.Sprintf("%s drops it.\n", d.Place)
		}
	}
	if len(l.Slice.Graph.Hosts(l.units[0].Func)) == 0 {
		return text.String() + "The program never calls its function.\n"
	}
	text.WriteString("No MPI call depends on it for its size, peer or tag, or for whether it is made.\n")
	uses := l.Slice.Uses(l.matches)
	if len(uses) > 0 {
		text.WriteString("In the original it serves only for\n")
	}
	for _, use := range uses {
		purpose := [...]string{slicer.Payload: "the content of a message", slicer.Output: "output", slicer.Check: "a check that ends the run in failure"}
		fmt.Fprintf(&text, "\n      %s, as at\n%s", purpose[use.Purpose], quote(l.program, use.Pos))
	}
	if at := l.Plan.ChargeFor(l.Slice, l.units[0]); at.IsValid() {
		fmt.Fprintf(&text, "\nIts time is charged in front of %s.\n", skeleton.Place(l.program, at))
	}
	return text.String()
}

func quote(p *program.Program, pos token.Pos) string {
	return fmt.Sprintf("  %s  %s\n", skeleton.Place(p, pos), skeleton.SourceLine(p, pos))
}
