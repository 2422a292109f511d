package program

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A nativeFiles is what the C or assembly of a package includes and links. The go command lists none
// of it. The C compiler says what it reads, and then shows that it makes the same of a copy of just that.
type nativeFiles struct {
	dir, moduleDir string
	// includeDirs are those that #cgo lines name, but for the system's.
	includeDirs []string
	// own holds the content of the package's C, assembly and cgo files, and files that of each other file that they reach.
	own, files map[string][]byte
}

var (
	cgoLine = regexp.MustCompile(`(?m)^([ \t/*]*#cgo[ \t])([^:\n]*):(.*)$`)
	// cgoWord splits a flag from its path, as in -I../include or -Wl,-rpath,${SRCDIR}/lib.
	cgoWord = regexp.MustCompile(`(?:(-[ILl]|-isystem|-iquote|-idirafter|-include|-imacros)[ \t]*)?(-D\S+|"[^"]*"|'[^']*'|[^\s,=]+)`)
	// plainInclude matches how assemblers and Fortran name a file. They stop if it is missing, so none is lost in silence.
	plainInclude = regexp.MustCompile(`(?i)(?:include|\.incbin)[ \t]*["<']([^"<>'\n]+)`)
)

// findNativeFiles reads what each package with C or assembly reaches.
func (p *Program) findNativeFiles(ctx context.Context, env goEnv) error {
	p.native = map[string]*nativeFiles{}
	for _, pkg := range p.Packages {
		if p.kinds[pkg] < Adapter || !p.cgo[pkg] && !slices.ContainsFunc(pkg.OtherFiles, isAssembly) {
			continue
		}
		n := &nativeFiles{dir: pkg.Dir, moduleDir: pkg.Dir, own: map[string][]byte{}, files: map[string][]byte{}}
		if pkg.Module != nil && pkg.Module.Dir != "" {
			n.moduleDir = pkg.Module.Dir
		}
		if err := n.readOwn(p, pkg); err != nil {
			return err
		}
		p.native[pkg.PkgPath], p.libraryDirs = n, append(p.libraryDirs, n.sharedLibraryDirs()...)
		if !p.cgo[pkg] {
			continue
		}
		scratch, err := os.MkdirTemp(p.scratch, "native")
		if err != nil {
			return err
		}
		if err := n.askCompiler(ctx, preprocessor{pkg, env, p.Tags, scratch}); err != nil {
			return fmt.Errorf("cgo failed on package %s:\n%w", pkg.PkgPath, err)
		}
	}
	return nil
}

// readOwn reads the package's own files, and those that they name other than to the C preprocessor.
func (n *nativeFiles) readOwn(p *Program, pkg *packages.Package) error {
	var words [][]string
	for _, filename := range slices.Concat(pkg.GoFiles, pkg.OtherFiles) {
		text, err := p.ReadFile(filename)
		if err != nil {
			return err
		}
		if filepath.Ext(filename) != ".go" || slices.Contains(importsOf(text), "C") {
			n.own[filename] = text
		}
		for _, line := range cgoLine.FindAllSubmatch(n.own[filename], -1) {
			words = append(words, cgoWord.FindAllStringSubmatch(string(line[3]), -1)...)
		}
	}
	err := n.add(n.namedInFlags(words)...)
	for filename, text := range n.own {
		if extension := filepath.Ext(filename); languages[extension] == "" && (!p.cgo[pkg] || !isCFile(filename)) && !isBinary(text) {
			err = cmp.Or(err, n.addPlainIncludes(text, n.dir))
		}
	}
	return err
}

// namedInFlags lists the libraries and other files that the words of #cgo lines name, and notes the folders of headers.
func (n *nativeFiles) namedInFlags(words [][]string) (files []string) {
	var libraries, libraryDirs []string
	for _, word := range words {
		switch flag, name := word[1], strings.Trim(word[2], `"'`); {
		case flag == "-l":
			libraries = append(libraries, name)
		case filepath.IsAbs(name) && !n.inModule(name):
		case isFile(n.resolve(name)):
			files = append(files, n.resolve(name))
		case flag == "-L":
			libraryDirs = append(libraryDirs, n.resolve(name))
		case flag != "":
			n.includeDirs = append(n.includeDirs, n.resolve(name))
		}
	}
	for _, dir := range libraryDirs {
		files = append(files, librariesIn(dir, libraries)...)
	}
	return files
}

func (n *nativeFiles) has(filename string) bool {
	return n.files[filename] != nil || n.own[filename] != nil || filepath.Ext(filename) == ".go" || filepath.Base(filename) == "go.mod"
}

func (n *nativeFiles) add(files ...string) (err error) {
	for _, filename := range files {
		if !n.has(filename) {
			if n.files[filename], err = os.ReadFile(filename); err != nil {
				return err
			}
		}
	}
	return nil
}

func (n *nativeFiles) addPlainIncludes(text []byte, from string) (err error) {
	for _, match := range plainInclude.FindAllSubmatch(text, -1) {
		for _, filename := range slices.DeleteFunc(n.lookUp(string(match[1]), from), n.has) {
			if err = cmp.Or(err, n.add(filename)); !isBinary(n.files[filename]) {
				err = cmp.Or(err, n.addPlainIncludes(n.files[filename], filepath.Dir(filename)))
			}
		}
	}
	return err
}

func isBinary(text []byte) bool { return slices.Contains(text, 0) }

func (n *nativeFiles) inModule(filename string) bool {
	return filepath.IsLocal(relative(n.moduleDir, filename))
}

// resolve interprets a path on a #cgo line.
func (n *nativeFiles) resolve(name string) string {
	return resolveFrom(n.dir, strings.ReplaceAll(name, "${SRCDIR}", n.dir))
}

// librariesIn lists the files that -l flags may mean in a folder, with each version of a shared one.
func librariesIn(dir string, names []string) (files []string) {
	entries, _ := os.ReadDir(dir) // The linker reports a library that it cannot find.
	for _, entry := range entries {
		if filename := filepath.Join(dir, entry.Name()); isFile(filename) && slices.ContainsFunc(names, func(name string) bool {
			return strings.HasPrefix(entry.Name(), "lib"+name+".") || name == ":"+entry.Name()
		}) {
			files = append(files, filename)
		}
	}
	return files
}

// lookUp lists the files that an #include in a folder may mean by a name, likeliest first.
func (n *nativeFiles) lookUp(name, from string) (files []string) {
	for _, dir := range slices.Concat([]string{from, n.dir}, n.includeDirs) {
		if file := resolveFrom(dir, name); isFile(file) && (n.inModule(file) || !filepath.IsAbs(name)) {
			files = append(files, file)
		}
	}
	return files
}

func isCFile(name string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".def", ".c", ".cc", ".cpp", ".cxx"}, filepath.Ext(name))
}
