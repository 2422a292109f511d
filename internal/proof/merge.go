package proof

import (
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	mergedModule = "batch"
	choicePath   = mergedModule + "/choice"
	choiceSource = `package choice

import "os"

var ID = os.Args[1]

func init() { os.Args = append(os.Args[:1:1], os.Args[2:]...) }
`

	// mergedName replaces the package name main, at the same length, since %T prints it.
	mergedName  = "prog"
	entryFile   = "batch_entry.go"
	entrySource = "package " + mergedName + "\n\nfunc BatchMain() { main() }\n"
)

// merge returns a module with each subject in the folder named by its id, and a main
// package that runs the one named by its first argument.
func merge(batch []*subject, filesOf func(*subject) map[string][]byte) (map[string][]byte, error) {
	merged := map[string][]byte{"go.mod": goMod(mergedModule), "choice/choice.go": []byte(choiceSource)}
	var imports, cases strings.Builder
	for _, s := range batch {
		for name, data := range filesOf(s) {
			if path.Ext(name) == ".go" {
				var err error
				if data, err = relocate(name, data, path.Join(mergedModule, s.id)); err != nil {
					return nil, err
				}
			}
			merged[path.Join(s.id, name)] = data
		}
		merged[path.Join(s.id, entryFile)] = []byte(entrySource)
		fmt.Fprintf(&imports, "import %s %q\n", s.id, path.Join(mergedModule, s.id))
		fmt.Fprintf(&cases, "case %q:\n%[1]s.BatchMain()\n", s.id)
	}
	merged["main.go"] = fmt.Appendf(nil, "package main\nimport %q\n%sfunc main() {\nswitch choice.ID {\n%s}\n}\n", choicePath, &imports, &cases)
	return merged, nil
}

// relocate makes a file of [ModulePath] fit under the import path root.
func relocate(name string, source []byte, root string) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, source, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	var edits []edit
	if file.Name.Name == "main" {
		edits = append(edits, edit{file.Name.Pos(), file.Name.End(), mergedName})
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if rest, own := strings.CutPrefix(imported, ModulePath+"/"); own {
			edits = append(edits, edit{spec.Path.Pos(), spec.Path.End(), strconv.Quote(path.Join(root, rest))})
		}
	}
	return apply(fset, source, edits), nil
}

// An edit replaces a range of a file by text that has no line break.
type edit struct {
	from, to token.Pos
	text     string
}

func apply(fset *token.FileSet, source []byte, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var out []byte
	done := 0
	for _, e := range edits {
		file := fset.File(e.from)
		out = append(append(out, source[done:file.Offset(e.from)]...), e.text...)
		done = file.Offset(e.to)
	}
	return append(out, source[done:]...)
}
