package program

import (
	"bytes"
	"fmt"
	"go/build"
	"go/version"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/goskel/skel"
)

// SupportDir is the folder of a [Tree] that holds all but the user's main
// module. The underscore hides it from "./...".
const SupportDir = "_skel"

// A Tree is a module that builds offline, with no build tags, wherever it is
// written. Run the go command on it with [GoCommand]. All paths use slashes.
type Tree struct {
	// Files is keyed by path from the tree's root. The caller may add to it.
	Files map[string]TreeFile
	// Module is the main module's path, which all of the user's main module's packages share as a prefix.
	Module string
	// Main is the main package's folder: "." or, say, "cmd/solver".
	Main string
	// Dirs maps the import path of each package to its folder.
	Dirs map[string]string
	// UserModules are the paths of the modules that hold User packages.
	UserModules []string
}

// A TreeFile is one file of a [Tree].
type TreeFile struct {
	Data []byte
	// Original is the file that this one stands for, or "" for one that skel made.
	Original string
	// Kind is that of the file's package.
	Kind Kind
	// Shift is the number of lines put on top of a Go file to set its language
	// version. It is 0 in the main module. No other edit moves a line.
	Shift int
}

// Write writes the tree's files under dir.
func (t *Tree) Write(dir string) error {
	return writeFiles(dir, func(yield func(string, []byte) bool) {
		for name, file := range t.Files {
			if !yield(name, file.Data) {
				return
			}
		}
	})
}

// Layout arranges the program as a [Tree], with sources in place of its Go files.
//
// sources is keyed by original file name; a new name in a package's folder adds
// a file to that package. A package with any entry consists of just its entries.
// Any other package is copied whole if the result imports it, and left out if
// not. Sources may import any package of the runtime. Embedded, assembly and C
// files come along with their package.
func (p *Program) Layout(sources map[string][]byte) (*Tree, error) {
	// Every platform's files go along.
	return p.layOut(sources, p.runtimeDir(), everyFile())
}

// LayoutForMPI is like Layout, with the real-MPI back end in the simulator's place. The tree
// builds only on this platform, with cgo and [skel.RealMPITag].
func (p *Program) LayoutForMPI(sources map[string][]byte) (*Tree, error) {
	dir := filepath.Join(p.scratch, "real-runtime")
	for _, read := range []func() (map[string][]byte, error){skel.RuntimeFiles, skel.RealMPIFiles} {
		files, err := read()
		if err == nil {
			err = writeFiles(dir, maps.All(files))
		}
		if err != nil {
			return nil, err
		}
	}
	context := build.Default
	context.CgoEnabled, context.BuildTags = true, []string{skel.RealMPITag}
	return p.layOut(sources, dir, &context)
}

func (p *Program) layOut(sources map[string][]byte, runtimeDir string, runtimeContext *build.Context) (*Tree, error) {
	l := &layout{program: p, runtimeDir: runtimeDir, runtimeContext: runtimeContext, given: map[*packages.Package]map[string][]byte{}, placed: map[string]*placedPackage{}}
	owners := map[string]*packages.Package{}
	for _, pkg := range p.Packages {
		for _, filename := range pkg.GoFiles {
			owners[filename] = pkg
		}
	}
	// The original is loaded again with a skeleton's adapters, also one that the skeleton has no use for.
	roots := append([]string{p.Main.PkgPath}, p.UserAdapters()...)
	for filename, source := range sources {
		pkg := owners[filename]
		if pkg == nil {
			pkg = p.byDir[filepath.Dir(filename)]
		}
		if pkg == nil || p.kinds[pkg] < Adapter {
			return nil, fmt.Errorf("%s is not in a package of the program that can be rewritten", filename)
		}
		if l.given[pkg] == nil {
			l.given[pkg] = map[string][]byte{}
			roots = append(roots, pkg.PkgPath)
		}
		l.given[pkg][filename] = source
	}
	for _, importPath := range roots {
		if err := l.include(importPath); err != nil {
			return nil, err
		}
	}
	return l.tree()
}

// A layout gathers the packages of a Tree.
type layout struct {
	program *Program
	given   map[*packages.Package]map[string][]byte
	placed  map[string]*placedPackage // By import path.

	// The runtime's files are those in that folder that the context selects.
	runtimeDir     string
	runtimeContext *build.Context
}

type placedPackage struct {
	*packages.Package
	kind    Kind
	sources map[string][]byte // Go files, by original name.
}

// include adds a package and all that its sources import.
func (l *layout) include(importPath string) error {
	if l.placed[importPath] != nil {
		return nil
	}
	p := l.program
	pkg := p.byPath[importPath]
	kind := p.kinds[pkg]
	if inRuntime(importPath) && l.given[pkg] == nil {
		// The program lacks the packages that only rewritten code imports.
		own := &packages.Module{Path: skel.ModulePath, GoVersion: strings.TrimPrefix(runtimeLanguage, "go")}
		dir := filepath.Join(l.runtimeDir, filepath.FromSlash(strings.TrimPrefix(importPath, skel.ModulePath)))
		pkg, kind = readPackage(l.runtimeContext, importPath, dir, own), Runtime
		if len(pkg.Errors) > 0 {
			return fmt.Errorf("runtime package %s: %s", importPath, pkg.Errors[0].Msg)
		}
	}
	if kind == Standard {
		return nil
	}
	placed := &placedPackage{pkg, kind, l.given[pkg]}
	l.placed[importPath] = placed
	if placed.sources == nil {
		placed.sources = map[string][]byte{}
		for _, filename := range pkg.GoFiles {
			source, err := p.ReadFile(filename)
			if err != nil {
				return err
			}
			placed.sources[filename] = source
		}
	}
	for _, source := range placed.sources {
		for _, imported := range importsOf(source) {
			if err := l.include(imported); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *layout) tree() (*Tree, error) {
	modules := l.assignModules()
	main := modules[l.program.Main.PkgPath]
	t := &Tree{Files: map[string]TreeFile{}, Module: main.path, Dirs: map[string]string{}}
	for _, importPath := range slices.Sorted(maps.Keys(l.placed)) {
		pkg, m := l.placed[importPath], modules[importPath]
		t.Dirs[importPath] = path.Join(m.dir, strings.TrimPrefix(importPath, m.path))
		if err := l.copyPackage(t, pkg, m); err != nil {
			return nil, err
		}
		if pkg.kind == User && !slices.Contains(t.UserModules, m.path) {
			t.UserModules = append(t.UserModules, m.path)
		}
	}
	t.Main = t.Dirs[l.program.Main.PkgPath]

	others := map[string]*treeModule{}
	for _, m := range modules {
		if m != main {
			others[m.path] = m
			t.Files[m.dir+"/go.mod"] = TreeFile{Data: goMod(m.path, m.goLine)}
		}
	}
	t.Files["go.mod"] = TreeFile{Data: mainGoMod(main, others, l.program.godebug)}
	return t, nil
}

func (l *layout) copyPackage(t *Tree, pkg *placedPackage, m *treeModule) error {
	dir := t.Dirs[pkg.PkgPath]
	place := func(filename string) string { return path.Join(dir, relative(pkg.Dir, filename)) }

	var data, code []string
	if slices.ContainsFunc(slices.Collect(maps.Values(pkg.sources)), func(source []byte) bool {
		return bytes.Contains(source, []byte("//go:embed"))
	}) {
		if err := checkEmbedPatterns(pkg.Package, dir); err != nil {
			return err
		}
		code = l.program.embeddedCode(pkg.Package)
		data = slices.DeleteFunc(slices.Clone(pkg.EmbedFiles), func(filename string) bool { return slices.Contains(code, filename) })
	}
	for _, filename := range code {
		content, err := l.program.Unedited().ReadFile(filename)
		if err != nil {
			return err
		}
		t.Files[place(filename)+originalSuffix] = TreeFile{Data: content, Kind: pkg.kind}
	}
	native := l.program.native[pkg.PkgPath]
	for _, filename := range slices.Concat(data, pkg.OtherFiles) {
		content, err := os.ReadFile(filename)
		if err != nil {
			return err
		}
		if pkg.kind != Runtime && !slices.Contains(data, filename) && filepath.Ext(filename) != ".syso" {
			h := readHeader(native.relocate(filename, content, l.program.Tags))
			h.settle()
			content = h.bytes()
		}
		t.Files[place(filename)] = TreeFile{Data: content, Original: filename, Kind: pkg.kind}
	}
	for _, filename := range native.copied() {
		if _, taken := t.Files[place(filename)]; !taken {
			t.Files[place(filename)] = TreeFile{Data: native.relocate(filename, native.files[filename], nil), Original: filename, Kind: pkg.kind}
		}
	}
	if stamp := native.stamp(); stamp != nil {
		t.Files[path.Join(dir, stampName)] = TreeFile{Data: stamp, Kind: pkg.kind}
	}

	language := version.Lang(languageOf(pkg.Module))
	for filename, source := range pkg.sources {
		source, err := embedOriginals(pkg.Package, code, source)
		if err != nil {
			return err
		}
		if slices.Contains(importsOf(source), "C") {
			source = native.relocate(filename, source, l.program.Tags)
		}
		h := readHeader(source)
		if pkg.kind != Runtime {
			h.settle()
		}
		if language != version.Lang("go"+m.goLine) {
			h.setLanguage(language)
		}
		t.Files[place(filename)] = TreeFile{Data: h.bytes(), Original: filename, Kind: pkg.kind, Shift: h.added}
	}
	return nil
}

func isAssembly(filename string) bool { return strings.EqualFold(filepath.Ext(filename), ".s") }
