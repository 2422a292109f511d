package launch

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/goskel/skel"
	"github.com/goskel/skel/internal/program"
)

const (
	// plainAppend keeps the compiler from giving a slice that does not escape a first array on the
	// stack. Capacities would then depend on escape analysis, which removing a print can change.
	plainAppend = "-d=variablemakehash=n"

	// A short loop that straddles two cache lines can take 1.7 times as long, and any probe or
	// site in front of it decides whether it does. The compiler aligns loops only in functions
	// that a profile calls hot, so an original gets one that names them all. The budget for
	// inlining them stays the usual one.
	alignLoops = "-pgoprofile=" + hotProfile + " -d=pgoinlinecdfthreshold=100,pgoinlinebudget=80,pgodevirtualize=0"
	hotProfile = program.SupportDir + "/hot.pprof"
)

// compilerFlags returns the go command's flags for a tree, and adds to it the file that they name.
// The computation of a timed program runs equally fast in each build of it.
func compilerFlags(tree *program.Tree, timed bool) (flags []string) {
	options := plainAppend
	if timed {
		options += " " + alignLoops
		tree.Files[hotProfile] = program.TreeFile{Data: profileOf(linkNames(tree))}
	}
	for _, pkg := range slices.Sorted(maps.Keys(tree.Dirs)) {
		if pkg != program.MPIPath && !strings.HasPrefix(pkg, program.MPIPath+"/") && !strings.HasPrefix(pkg, skel.ModulePath+"/simulate") {
			flags = append(flags, "-gcflags="+pkg+"="+options)
		}
	}
	return flags
}

// linkNames lists the user's functions and closures as the compiler names them. It misses the
// instances of generic ones, whose names depend on the shapes of their types.
func linkNames(tree *program.Tree) (names []string) {
	prefixes := map[string]string{}
	for pkg, dir := range tree.Dirs {
		parent, last := path.Split(pkg)
		prefixes[dir] = parent + strings.ReplaceAll(last, ".", "%2e")
	}
	prefixes[tree.Main] = "main"
	for name, file := range tree.Files {
		if file.Kind <= program.Adapter || path.Ext(name) != ".go" {
			continue
		}
		// The compiler reports a file that does not parse.
		syntax, _ := parser.ParseFile(token.NewFileSet(), name, file.Data, parser.SkipObjectResolution)
		for _, decl := range syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				name := prefixes[path.Dir(name)] + "." + receiverOf(fn) + fn.Name.Name
				names = appendClosures(append(names, name), name+".func", fn.Body)
			}
		}
	}
	return names
}

func receiverOf(fn *ast.FuncDecl) string {
	if fn.Recv == nil {
		return ""
	}
	receiver := types.ExprString(fn.Recv.List[0].Type)
	if strings.HasPrefix(receiver, "*") {
		return "(" + receiver + ")."
	}
	return receiver + "."
}

func appendClosures(names []string, prefix string, body *ast.BlockStmt) []string {
	count := 0
	ast.Inspect(body, func(n ast.Node) bool {
		closure, ok := n.(*ast.FuncLit)
		if ok {
			count++
			name := fmt.Sprint(prefix, count)
			names = appendClosures(append(names, name), name+".", closure.Body)
		}
		return !ok
	})
	return names
}

// profileOf returns a profile in which a caller that does not exist calls each function once.
func profileOf(names []string) []byte {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}}
	for i, name := range slices.Concat([]string{"caller"}, names) {
		function := &profile.Function{ID: uint64(i + 1), Name: name, StartLine: 1}
		location := &profile.Location{ID: function.ID, Line: []profile.Line{{Function: function, Line: 1}}}
		if p.Function, p.Location = append(p.Function, function), append(p.Location, location); i > 0 {
			p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{location, p.Location[0]}, Value: []int64{1}})
		}
	}
	var data bytes.Buffer
	p.WriteUncompressed(&data) // A buffer takes it all.
	return data.Bytes()
}
