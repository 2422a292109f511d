package stdpatch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/goskel/skel"
)

// HookPackage is the runtime's side of the patch. In a patched build, its file install.go must be Installer.
const (
	HookPackage = skel.ModulePath + "/simulate/process/hook"
	Installer   = `package hook

import (
	"os"
	"syscall"
)

const Available = true

func Install(t Table, list Lister) []string {
	syscall.Skel, os.SkelList = (*syscall.SkelTable)(&t), list
	return syscall.SkelEarly
}
`
)

// Hooks reports whether a function of package syscall is patched.
func Hooks(function string) bool {
	return slices.ContainsFunc(rules, func(r rule) bool { return r.pkg == "syscall" && r.names(function) })
}

func (r rule) names(function string) bool {
	return slices.Contains(strings.Fields(strings.ReplaceAll(r.functions, "?", "")), function)
}

// Write puts the patched files into dir, and returns the file for the go command's -overlay flag.
// filesOf lists the Go files of a standard package.
func Write(dir string, filesOf func(importPath string) []string) (string, error) {
	patched, err := patchAll(filesOf)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	replace := map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(patched)) {
		replace[name] = filepath.Join(dir, fmt.Sprint(i, ".go"))
		if err := os.WriteFile(replace[name], patched[name], 0o600); err != nil {
			return "", err
		}
	}
	index := filepath.Join(dir, "overlay.json")
	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	return index, os.WriteFile(index, data, 0o600)
}

func patchAll(filesOf func(string) []string) (map[string][]byte, error) {
	patched := map[string][]byte{}
	for _, pkg := range []string{"syscall", lowLevel, "os"} {
		found := map[string]bool{}
		for _, name := range filesOf(pkg) {
			source, err := patchFile(pkg, name, found)
			if err != nil {
				return nil, err
			} else if source != nil {
				patched[name] = source
			}
		}
		for _, r := range rules {
			for function := range strings.FieldsSeq(r.functions) {
				if r.pkg == pkg && !found[function] && !strings.HasSuffix(function, "?") {
					return nil, fmt.Errorf("this Go's library has no %s.%s, where skel takes over a rank's files and environment; upgrade skel, or use Go 1.26", pkg, function)
				}
			}
		}
	}
	runtime, err := skel.RuntimeFiles()
	table := strings.NewReplacer("package hook", "package syscall", "Table", "SkelTable").Replace(string(runtime["simulate/process/hook/table.go"]))
	patched[filepath.Join(filepath.Dir(filesOf("syscall")[0]), "skel.go")] = []byte(table + syscallAdditions)
	patched[filepath.Join(filepath.Dir(filesOf("os")[0]), "skel.go")] = []byte(osAdditions)
	return patched, err
}

// patchFile returns nil for a file that no rule touches. It adds the file's functions to found.
func patchFile(pkg, name string, found map[string]bool) ([]byte, error) {
	source, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	copied := 0
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			found[nameOf(fn)] = true
			if text := prologue(pkg, fn); text != "" {
				start := fset.Position(fn.Body.Lbrace).Offset + 1
				out.Write(source[copied:start])
				out.WriteString(text)
				copied = start
			}
		}
	}
	if copied == 0 {
		return nil, nil
	}
	text := append(out.Bytes(), source[copied:]...)
	if pkg != "syscall" { // Not every file imports it.
		end := fset.Position(file.Name.End()).Offset
		text = slices.Concat(text[:end], []byte(`; import skelsyscall "syscall"`), text[end:], []byte("\nvar _ skelsyscall.Errno\n"))
	}
	return text, nil
}

func nameOf(fn *ast.FuncDecl) string {
	if fn.Recv == nil {
		return fn.Name.Name
	}
	return strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*") + "." + fn.Name.Name
}

var placeholder = regexp.MustCompile(`\$(\d|fail)`)

// prologue returns the statements with which a function starts, on one line.
func prologue(pkg string, fn *ast.FuncDecl) string {
	text := ""
	if pkg == "syscall" && nameOf(fn) == "Getenv" {
		text = noteEarlyRead
	}
	for _, r := range rules {
		if r.pkg != pkg || !r.names(nameOf(fn)) {
			continue
		}
		hook := "skelsyscall.Skel." + r.hook
		if pkg == "syscall" {
			hook = "Skel." + r.hook
		} else if r.hook == listHook {
			hook = listHook
		}
		text += fmt.Sprintf("if hook := %s; hook != nil { var err error; _ = err; %s };", hook, r.body)
	}
	parameters := []string{""}
	if fn.Recv != nil && len(fn.Recv.List[0].Names) > 0 {
		parameters[0] = fn.Recv.List[0].Names[0].Name
	}
	for _, field := range fn.Type.Params.List {
		for _, name := range field.Names {
			parameters = append(parameters, name.Name)
		}
	}
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$fail" {
			return "return " + strings.Repeat("-1, ", fn.Type.Results.NumFields()-1) + "err"
		} else if i := int(match[1] - '0'); i < len(parameters) {
			return parameters[i]
		}
		return match // for the compiler to report
	})
}
