package rewrite

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
	"sort"
	"strings"
)

// A part is a piece of a replacement: new text, or else a range of the source.
type part struct {
	text     string
	from, to token.Pos
}

func text(format string, args ...any) part { return part{text: fmt.Sprintf(format, args...)} }
func source(n ast.Node) part               { return part{from: n.Pos(), to: n.End()} }

// An edit replaces a range of the source. Edits nest but never overlap.
type edit struct {
	from, to token.Pos
	parts    []part
	depth    int // of two edits of one range, that with the lesser is the outer
}

// A lexeme is a token or comment of the source.
type lexeme struct {
	pos     token.Pos
	comment bool
}

// An editor collects the edits of one file and prints the result.
type editor struct {
	file    *File
	lines   *token.File
	lexemes []lexeme
	edits   []edit

	out  bytes.Buffer
	line int // the line that the compiler believes the end of out to be on
	// printed records which tokens of the source made it into the output.
	printed map[token.Pos]bool
	// added is all the new text that did.
	added strings.Builder
	// loose turns line directives off, for where they would part a cgo preamble from its import.
	loose bool
}

func newEditor(fset *token.FileSet, file *File) *editor {
	e := &editor{file: file, lines: fset.File(file.Syntax.Package), printed: map[token.Pos]bool{}}
	// Scanning records line directives in its token.File, so it gets its own.
	scanned := token.NewFileSet().AddFile("", -1, len(file.Source))
	var s scanner.Scanner
	s.Init(scanned, file.Source, nil, scanner.ScanComments)
	for {
		pos, tok, literal := s.Scan()
		if tok == token.EOF {
			return e
		}
		if tok != token.SEMICOLON || literal == ";" {
			e.lexemes = append(e.lexemes, lexeme{e.lines.Pos(scanned.Offset(pos)), tok == token.COMMENT})
		}
	}
}

// replace replaces n. Of two edits of one range, the earlier is the outer.
func (e *editor) replace(n ast.Node, parts ...part) {
	e.replaceRange(n.Pos(), n.End(), parts...)
}

func (e *editor) replaceRange(from, to token.Pos, parts ...part) {
	e.edits = append(e.edits, edit{from, to, parts, len(e.edits)})
}

// lineOf returns the physical line of pos, whatever line directives say.
func (e *editor) lineOf(pos token.Pos) int { return e.lines.PositionFor(pos, false).Line }

// print returns a range of the source with the edits applied. Its first
// token has a line directive, so it may follow any text.
func (e *editor) print(from, to token.Pos) string {
	slices.SortFunc(e.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to), cmp.Compare(a.depth, b.depth))
	})
	e.out.Reset()
	e.line = -1 << 30
	e.printRange(from, to, 0)
	return e.out.String()
}

// printRange applies those of e.edits[first:] that lie within the range.
func (e *editor) printRange(from, to token.Pos, first int) {
	for {
		first += sort.Search(len(e.edits)-first, func(i int) bool { return e.edits[first+i].from >= from })
		if first == len(e.edits) || e.edits[first].from >= to {
			e.copy(from, to)
			return
		}
		next := e.edits[first]
		first++
		if next.to > to {
			continue
		}
		e.copy(from, next.from)
		e.moveTo(next.from)
		for _, p := range next.parts {
			if p.from.IsValid() {
				e.printRange(p.from, p.to, first)
			} else {
				e.write([]byte(p.text))
				e.added.WriteString(p.text)
			}
		}
		from = next.to
	}
}

// copy prints a range of the source that holds no edit.
func (e *editor) copy(from, to token.Pos) {
	i := sort.Search(len(e.lexemes), func(i int) bool { return e.lexemes[i].pos >= from })
	for ; i < len(e.lexemes) && e.lexemes[i].pos < to; i++ {
		lex := e.lexemes[i]
		e.write(e.bytes(from, lex.pos))
		from = lex.pos
		if !lex.comment {
			e.moveTo(lex.pos)
			e.printed[lex.pos] = true
		} else if rest := e.bytes(from, to); bytes.HasPrefix(rest, []byte("//line ")) || bytes.HasPrefix(rest, []byte("/*line ")) {
			// A space turns the program's own line directive into a comment.
			e.write(rest[:2])
			e.write([]byte(" "))
			from += 2
		}
	}
	e.write(e.bytes(from, to))
}

// moveTo makes what is printed next count as being on pos's original line.
func (e *editor) moveTo(pos token.Pos) {
	if line := max(e.file.Site(e.lineOf(pos)).Line, 1); line != e.line && !e.loose {
		fmt.Fprintf(&e.out, " /*line :%d:1*/", line)
		e.line = line
	}
}

func (e *editor) write(b []byte) {
	e.out.Write(b)
	e.line += bytes.Count(b, []byte("\n"))
}

func (e *editor) bytes(from, to token.Pos) []byte {
	return e.file.Source[e.lines.Offset(from):e.lines.Offset(to)]
}

// commaSeparated joins lists of parts with commas.
func commaSeparated(items [][]part) []part {
	var parts []part
	for i, item := range items {
		if i > 0 {
			parts = append(parts, text(", "))
		}
		parts = append(parts, item...)
	}
	return parts
}

// numbered returns "name0, name1, ..." for n names.
func numbered(name string, n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(name, i)
	}
	return strings.Join(names, ", ")
}
