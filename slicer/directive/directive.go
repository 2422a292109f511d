package directive

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A Kind is a directive's name, with any word that qualifies it.
type Kind string

const (
	Keep    Kind = "keep"
	Drop    Kind = "drop"
	Exactly Kind = "loop exactly"
	AtMost  Kind = "loop atmost"
	AtLeast Kind = "loop atleast"
	Branch  Kind = "branch prob"
	Value   Kind = "value"
	Cost    Kind = "cost"
	Phase   Kind = "phase"
)

// Prefix begins every directive.
const Prefix = "//skel:"

var kinds = []Kind{Keep, Drop, Exactly, AtMost, AtLeast, Branch, Value, Cost, Phase}

// Loosens reports whether the directive lets a skeleton's calls differ from its original's.
func (k Kind) Loosens() bool { return k != Keep && k != Cost && k != Phase }

// Form returns the directive as it is written, with a placeholder for what it takes.
func (k Kind) Form() string {
	operand := map[Kind]string{Exactly: " N", AtMost: " N", AtLeast: " N", Branch: " P", Value: " EXPR", Cost: " DURATION", Phase: " NAME"}
	return Prefix + string(k) + operand[k]
}

func (k Kind) name() string {
	name, _, _ := strings.Cut(string(k), " ")
	return name
}

// A Directive is one comment and what it governs.
type Directive struct {
	Kind Kind
	// Place is the comment's, as file:line, and Text the comment.
	Place, Text string
	// InMain says that it is in the main package, which no other program can use.
	InMain bool

	comment  *ast.Comment
	operands []operand
	phase    string
	// spans are the source that it governs, and starved the assignments that stand for values
	// which it took away. Until the program is edited, markers and dropped name their edits.
	spans, starved []span
	markers        [][2]int
	dropped        []int
}

// An operand is an expression in a directive.
type operand struct {
	text   string
	syntax ast.Expr
}

// A span is the source from pos up to end.
type span struct{ pos, end token.Pos }

func within(spans []span, pos token.Pos) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.pos <= pos && pos < s.end })
}

// Pos is where the code that the directive governs begins in the edited program.
func (d *Directive) Pos() token.Pos { return d.spans[0].pos }

// Covers reports whether the directive governs a position of the edited program.
func (d *Directive) Covers(pos token.Pos) bool { return within(d.spans, pos) || within(d.starved, pos) }

// Drops reports whether the directive removes the code at a position of the edited program.
func (d *Directive) Drops(pos token.Pos) bool {
	return d.Kind == Drop && within(d.spans, pos) || within(d.starved, pos)
}

// Errorf returns an error at the directive's line. Advice goes on a line of its own.
func (d *Directive) Errorf(format string, args ...any) error {
	return &mistake{d, strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\n    ")}
}

type mistake struct {
	*Directive
	message string
}

func (m *mistake) Error() string { return m.Place + ": " + m.Text + ": " + m.message }

// inOrder joins errors, any of which may be nil, by the place of the first directive that each is about.
func inOrder(problems []error) error {
	pos := func(err error) token.Pos {
		if m, ok := errors.AsType[*mistake](err); ok {
			return m.comment.Pos()
		}
		return token.NoPos
	}
	slices.SortStableFunc(problems, func(a, b error) int { return cmp.Compare(pos(a), pos(b)) })
	return errors.Join(problems...)
}

// attempt matches a comment that may have been meant as a directive, and captures its words.
var attempt = regexp.MustCompile(`(?is)^/[/*]+\s*(?:skel|skell|skle|skeleton)\s*:\s*(.*?)\s*(?:\*/)?$`)

// parse reads a comment. It reports false for one that is only prose.
func (d *Directive) parse() (bool, error) {
	match := attempt.FindStringSubmatch(d.Text)
	if match == nil {
		return false, nil
	}
	words, _, _ := strings.Cut(match[1], " //") // a remark may follow
	words = strings.TrimSpace(words)
	name, rest := cutWord(words)
	known := slices.ContainsFunc(kinds, func(k Kind) bool { return k.name() == strings.ToLower(name) })
	if !strings.HasPrefix(d.Text, Prefix+name) || name == "" {
		if tight := strings.HasPrefix(d.Text, Prefix); !known && !tight {
			return false, nil
		} else if known {
			return true, d.Errorf("a directive is a // comment with no space before its name\nwrite %s%s", Prefix, words)
		}
	}
	var related []Kind
	for _, k := range kinds {
		if k.name() == name {
			related = append(related, k)
		}
	}
	if related == nil {
		if meant := nearest(name, kinds, Kind.name); meant != "" {
			return true, d.Errorf("unknown directive\nwrite %s", strings.TrimSpace(Prefix+meant.name()+" "+rest))
		}
		return true, d.Errorf("unknown directive\nthere are keep, drop, loop, branch, value, cost and phase")
	}
	if d.Kind = related[0]; string(d.Kind) != name {
		qualifier, after := cutWord(rest)
		if d.Kind = Kind(name + " " + qualifier); !slices.Contains(related, d.Kind) {
			return true, d.misqualified(related, qualifier, rest, after)
		}
		rest = after
	}
	return true, d.parseOperands(rest)
}

func (d *Directive) misqualified(related []Kind, qualifier, rest, after string) error {
	if second, more := cutWord(after); qualifier == "at" {
		qualifier, after = qualifier+" "+second, more
	}
	qualifierOf := func(k Kind) string { return strings.TrimPrefix(string(k), k.name()+" ") }
	if meant := nearest(qualifier, related, qualifierOf); meant != "" {
		return d.Errorf("unknown word %q\nwrite %s%s %s", qualifier, Prefix, meant, after)
	}
	var words []string
	for _, k := range related {
		words = append(words, qualifierOf(k))
	}
	fix := related[0].Form()
	if rest != "" {
		fix = Prefix + string(related[0]) + " " + rest
	}
	return d.Errorf("%s must be followed by %s\nwrite, say, %s", related[0].name(), strings.Join(words, " or "), fix)
}

var phaseName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_./ -]{0,63}$`)

func (d *Directive) parseOperands(text string) error {
	switch {
	case d.Kind == Keep || d.Kind == Drop:
		if text != "" {
			return d.Errorf("%s takes nothing after it\nwrite %s // %s", d.Kind, d.Kind.Form(), text)
		}
		return nil
	case text == "":
		return d.Errorf("something is missing\nwrite %s", d.Kind.Form())
	case d.Kind == Phase:
		if d.phase = strings.Trim(text, `"`); !phaseName.MatchString(d.phase) {
			return d.Errorf("a phase's name is up to 64 letters, digits, spaces and _ . / -, and starts with none of the last three")
		}
		return nil
	}
	// As the arguments of a call, a list of expressions parses like one.
	const call = "f("
	fset := token.NewFileSet()
	parsed, err := parser.ParseExprFrom(fset, "", call+text+")", 0)
	list, ok := parsed.(*ast.CallExpr)
	if problems, _ := errors.AsType[scanner.ErrorList](err); len(problems) > 0 || !ok || fset.Position(list.Lparen).Offset != len(call)-1 || list.Ellipsis.IsValid() {
		return d.Errorf("%q is not a Go expression\nwrite, say, %s%s %s", text, Prefix, d.Kind, d.Kind.example())
	}
	for _, e := range list.Args {
		d.operands = append(d.operands, operand{text[fset.Position(e.Pos()).Offset-len(call) : fset.Position(e.End()).Offset-len(call)], e})
	}
	if len(d.operands) != 1 && (d.Kind != Value || len(d.operands) == 0) {
		return d.Errorf("%s takes one expression\nwrite, say, %s%s %s", d.Kind, Prefix, d.Kind, d.Kind.example())
	}
	return nil
}

func (k Kind) example() string {
	switch k {
	case Branch:
		return "0.25"
	case Cost:
		return "5 * time.Millisecond"
	}
	return "2 * n"
}

func cutWord(text string) (word, rest string) {
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// nearest returns the kind whose word is a slip of the hand from typed, or "".
func nearest(typed string, among []Kind, word func(Kind) string) (meant Kind) {
	least := 3
	for _, k := range among {
		distance := levenshtein.ComputeDistance(strings.ToLower(typed), word(k))
		if strings.HasPrefix(typed, word(k)) { // as in "probability"
			distance = 0
		}
		if distance < least {
			meant, least = k, distance
		}
	}
	return meant
}
