package program

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A nativeFiles is what the C or assembly of a package reaches through #include and #cgo lines. The go
// command lists none of it. It is found in the text, so it covers both arms of an #if.
type nativeFiles struct {
	dir, moduleDir string
	// includeDirs and libraryDirs are those that #cgo lines name, but for the system's.
	includeDirs, libraryDirs []string
	// files holds the content of each file that is reached.
	files map[string][]byte
}

var (
	cgoLine = regexp.MustCompile(`(?m)^([ \t/*]*#cgo[ \t])([^:\n]*):(.*)$`)
	// cgoWord splits a flag from its path, as in -I../include or -Wl,-rpath,${SRCDIR}/lib.
	cgoWord = regexp.MustCompile(`(?:(-[ILl]|-isystem|-iquote|-idirafter|-include|-imacros)[ \t]*)?(-D\S+|"[^"]*"|'[^']*'|[^\s,=]+)`)
	// A macro may hold the name that an #include takes.
	namingLine   = regexp.MustCompile(`(?m)(#[ \t]*(include|import|embed|define)|\.incbin|\.include|^[ \t]*include[ \t]).*$`)
	quotedName   = regexp.MustCompile(`["<']([^"<>'\\\n]+)`)
	computedName = regexp.MustCompile(`(?m)^[ \t/*]*#[ \t]*include[ \t]+\w+`)
)

// findNativeFiles reads what each package with C or assembly reaches.
func (p *Program) findNativeFiles() error {
	p.native = map[string]*nativeFiles{}
	for _, pkg := range p.Packages {
		if p.kinds[pkg] < Adapter || !p.cgo[pkg] && !slices.ContainsFunc(pkg.OtherFiles, isAssembly) {
			continue
		}
		n := &nativeFiles{dir: pkg.Dir, moduleDir: pkg.Dir, files: map[string][]byte{}}
		if pkg.Module != nil && pkg.Module.Dir != "" {
			n.moduleDir = pkg.Module.Dir
		}
		if err := n.search(p, pkg); err != nil {
			return err
		}
		p.native[pkg.PkgPath] = n
	}
	return nil
}

func (n *nativeFiles) search(p *Program, pkg *packages.Package) error {
	texts := map[string][]byte{}
	var queue, libraries, forced []string
	for _, filename := range slices.Concat(pkg.GoFiles, pkg.OtherFiles) {
		text, err := p.ReadFile(filename)
		if err != nil {
			return err
		}
		if filepath.Ext(filename) == ".go" && !slices.Contains(importsOf(text), "C") {
			continue
		}
		texts[filename] = text
		for _, line := range cgoLine.FindAllSubmatch(text, -1) {
			for _, word := range cgoWord.FindAllStringSubmatch(string(line[3]), -1) {
				switch flag, name := word[1], strings.Trim(word[2], `"'`); {
				case flag == "-l":
					libraries = append(libraries, name)
				case filepath.IsAbs(name) && !n.inModule(name):
				case isFile(n.resolve(name)):
					queue = append(queue, n.resolve(name))
				case flag == "-include" || flag == "-imacros":
					forced = append(forced, name)
				case flag == "-L":
					n.libraryDirs = append(n.libraryDirs, n.resolve(name))
				case flag != "":
					n.includeDirs = append(n.includeDirs, n.resolve(name))
				}
			}
		}
	}
	for _, dir := range n.libraryDirs {
		queue = append(queue, librariesIn(dir, libraries)...)
	}
	for _, name := range forced {
		queue = append(queue, n.lookUp(name, n.dir)...)
	}
	for filename, text := range texts {
		queue = append(queue, n.namedIn(filename, text)...)
	}
	for i := 0; i < len(queue); i++ {
		filename := queue[i]
		if n.files[filename] != nil || texts[filename] != nil || filepath.Ext(filename) == ".go" || filepath.Base(filename) == "go.mod" {
			continue
		}
		text, err := os.ReadFile(filename)
		if err != nil {
			return err
		}
		if n.files[filename] = text; !isBinary(text) {
			queue = append(queue, n.namedIn(filename, text)...)
		}
	}
	return nil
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

// mayInclude reports whether the name after a directive may be that of a file to include, and not of one to open.
func mayInclude(directive, name string) bool {
	return isCFile(name) || !strings.HasSuffix(directive, "define")
}

// namedIn lists the files that a text may include.
func (n *nativeFiles) namedIn(filename string, text []byte) (files []string) {
	for _, line := range namingLine.FindAllStringSubmatch(string(text), -1) {
		for _, quoted := range quotedName.FindAllStringSubmatch(line[0], -1) {
			if mayInclude(line[1], quoted[1]) {
				files = append(files, n.lookUp(quoted[1], filepath.Dir(filename))...)
			}
		}
	}
	if computedName.Match(text) { // Macros may put the name together, so it may be any.
		for _, dir := range slices.Compact(slices.Concat([]string{filepath.Dir(filename), n.dir}, n.includeDirs)) {
			files = append(files, cFilesUnder(dir)...)
		}
	}
	return files
}

func isCFile(name string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".def", ".c", ".cc", ".cpp", ".cxx"}, filepath.Ext(name))
}

func cFilesUnder(dir string) (files []string) {
	filepath.WalkDir(dir, func(filename string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // The compiler reports a file that it needs and cannot read.
		case entry.IsDir() && filename != dir && (entry.Name()[0] == '.' || isFile(filepath.Join(filename, "go.mod"))):
			return fs.SkipDir
		case isCFile(filename) && isFile(filename):
			files = append(files, filename)
		}
		return nil
	})
	return files
}
