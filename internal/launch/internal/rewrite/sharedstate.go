package rewrite

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// sharedStateStandInsOf is the part of the table of stand-ins for packages that keep a registry or draw
// random numbers, and for those that would call the program from goroutines of their own.
func sharedStateStandInsOf(path string) standIns {
	switch path {
	case "archive/zip":
		return standIns{names: "RegisterCompressor RegisterDecompressor"}
	case "crypto":
		return standIns{names: "RegisterHash"}
	case "crypto/rand":
		return standIns{names: "Read Text", variables: "Reader"}
	case "database/sql":
		return standIns{names: "Drivers Open Register"}
	case "expvar":
		return standIns{names: "Do Get Handler NewFloat NewInt NewMap NewString Publish"}
	case "hash/maphash":
		return standIns{names: "Bytes Comparable Hash MakeSeed Seed String WriteComparable"}
	case "image":
		return standIns{names: "RegisterFormat"}
	case "mime":
		return standIns{names: "AddExtensionType ExtensionsByType TypeByExtension"}
	case "net":
		return standIns{variables: "DefaultResolver"}
	case "net/http":
		return standIns{
			names: "Handle HandleFunc", variables: "DefaultClient DefaultServeMux DefaultTransport", members: "Get Head Post PostForm", holder: "Client",
			unsupported: "ListenAndServe ListenAndServeTLS Serve ServeTLS TimeoutHandler",
		}
	case "net/http/fcgi":
		return standIns{unsupported: "Serve"}
	case "net/http/httptest":
		return standIns{unsupported: "NewServer NewTLSServer NewUnstartedServer"}
	case "net/rpc":
		return standIns{unsupported: "Accept Dial DialHTTP DialHTTPPath HandleHTTP NewClient NewClientWithCodec NewServer Register RegisterName ServeCodec ServeConn"}
	case "net/rpc/jsonrpc":
		return standIns{unsupported: "Dial NewClient ServeConn"}
	case "runtime/trace":
		return standIns{names: "Start Stop"}
	}
	return standIns{}
}

// ownLibraryVariable makes a variable of the standard library, or a part of one, per rank from when the
// program first assigns to it or takes its address, as in time.Local = zone.
func (f *fileRewriter) ownLibraryVariable(target ast.Expr) {
	if index, ok := ast.Unparen(target).(*ast.IndexExpr); ok && f.ownLibraryMap(index.X) {
		return
	}
	if f.isInLibraryVariable(target) {
		f.replace(target, text("(*%s.Own(&", f.imports.name(processPackage)), source(target), text("))"))
	}
}

// ownLibraryMap does the same for the entries of m, and reports whether that is a map.
func (f *fileRewriter) ownLibraryMap(m ast.Expr) bool {
	_, isMap := typeOf(f.info, m).Underlying().(*types.Map)
	if isMap && f.info.Types[m].Addressable() && f.isInLibraryVariable(m) {
		f.replace(m, text("(*%s.OwnMap(&", f.imports.name(processPackage)), source(m), text("))"))
	}
	return isMap
}

// isInLibraryVariable reports whether e starts from a variable that all ranks share.
func (f *fileRewriter) isInLibraryVariable(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, ok := f.info.Uses[e].(*types.Var)
		return ok && isPackageLevel(v) && !f.rewritten[v.Pkg().Path()] && !lists(standInsOf(v.Pkg().Path()).variables, v.Name())
	case *ast.SelectorExpr:
		return f.isInLibraryVariable(e.Sel) || f.isInLibraryVariable(e.X)
	case *ast.IndexExpr:
		return f.isInLibraryVariable(e.X)
	case *ast.StarExpr:
		return f.isInLibraryVariable(e.X)
	case *ast.TypeAssertExpr:
		return f.isInLibraryVariable(e.X)
	}
	return false
}

// checkCommand refuses a command that would call the program's own reader or writer while other ranks run.
func (f *fileRewriter) checkCommand(selector *ast.SelectorExpr) {
	s := f.info.Selections[selector]
	if s != nil && s.Kind() == types.MethodVal && s.Obj().(*types.Func).FullName() == "(*os/exec.Cmd).Start" && len(s.Index()) == 1 && isPointer(s.Recv()) {
		f.replace(selector.X, text("%s.Starting(%d, ", f.imports.name(processPackage), f.site(selector.Sel.Pos(), false)), source(selector.X), text(")"))
	}
}

func usesC(pkg *Package) bool {
	return slices.ContainsFunc(pkg.Files, func(file *File) bool {
		return slices.ContainsFunc(file.Syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
	})
}

//go:embed libc.c.txt
var cLibrary string

var (
	cThreadLocal = regexp.MustCompile(`\b(__thread|_Thread_local|thread_local)\b`)
	// cThreads matches code that starts threads, or may name another library's thread-local variable.
	cThreads = regexp.MustCompile(`pthread_create|thrd_create|pragma\s+omp|std::(j?thread|async)|extern[^;(]*(__thread|[tT]hread_local)`)
)

// threadLocalFlags returns directives that make the thread-local variables in a folder's C code plain
// ones, and so per rank. Code with threads of its own needs them as they are.
func threadLocalFlags(dir string, entries []os.DirEntry) string {
	var code []byte
	for _, entry := range entries {
		if lists(".go .c .h .cc .cpp .cxx", filepath.Ext(entry.Name())) {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // The compiler reports a file that it needs and cannot read.
			code = append(code, content...)
		}
	}
	if !cThreadLocal.Match(code) || cThreads.Match(code) {
		return ""
	}
	return "// #cgo CFLAGS: -D__thread= -D_Thread_local=\n"
}

// cVariableFiles returns the files to add to a package with cgo. The linker puts the variables of the
// package's C code, in the order of its files, between the variables of the first and the last.
func (s *packageState) cVariableFiles() map[string][]byte {
	dir := filepath.Dir(s.pkg.Files[0].Path)
	name, _, _ := strings.Cut(s.globalsName(s.pkg.Types), ".")
	markers := func(end string) string {
		return fmt.Sprintf("char %[1]s_data_%[2]s = 1; char %[1]s_zeros_%[2]s __attribute__((nocommon));", name, end)
	}
	last := "zzzz_skel_last.c"
	entries, _ := os.ReadDir(dir) // Its files have just been read.
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return lists(".cc .cpp .cxx", filepath.Ext(e.Name())) }) {
		last += "c" // C++ is linked after C.
	}
	return map[string][]byte{
		filepath.Join(dir, "0000_skel_first.go"): fmt.Appendf(nil, `//go:build go1.26

package %[1]s

%[6]s// %[2]s
// extern char %[3]s_data_last, %[3]s_zeros_last;
// char ***skel_environ(void);
// int skel_setenv(const char *, const char *);
import "C"

import %[4]sprocess %[5]q

func %[4]sownC() {
	%[4]sprocess.OwnBetween(&C.%[3]s_data_first, &C.%[3]s_data_last)
	%[4]sprocess.OwnBetween(&C.%[3]s_zeros_first, &C.%[3]s_zeros_last)
	%[4]sprocess.OwnEnviron(C.skel_environ(), func(name, value *C.char) { C.skel_setenv(name, value) })
}
`, s.pkg.Types.Name(), markers("first"), name, s.prefix, processPackage, threadLocalFlags(dir, entries)),
		filepath.Join(dir, "0000_skel_libc.c"): []byte(cLibrary),
		filepath.Join(dir, last):               []byte(markers("last") + "\n"),
	}
}

// ownedStatements returns the statements that make a package's unmovable variables per rank.
func (s *packageState) ownedStatements(imports *addedImports) (statements []string) {
	if s.realMPI {
		return nil
	}
	if usesC(s.pkg) {
		statements = append(statements, s.prefix+"ownC()")
	}
	// A directive with two names refers to another package's variable.
	foreign := map[string]bool{}
	for _, file := range s.pkg.Files {
		for _, directive := range directives(file.Syntax, "//go:linkname", token.NoPos, file.Syntax.FileEnd) {
			if fields := strings.Fields(directive); len(fields) > 2 {
				foreign[fields[1]] = true
			}
		}
	}
	pinned := pinnedNames(s.pkg)
	for spec := range variableSpecs(s.pkg) {
		for _, name := range spec.Names {
			_, isScalar := typeOf(s.pkg.Info, name).Underlying().(*types.Basic)
			if pinned[name.Name] && !foreign[name.Name] && (isScalar || !s.tables[variable{s.pkg.Types.Path(), name.Name}]) {
				statements = append(statements, fmt.Sprintf("%s.Own(&%s)", imports.name(processPackage), name.Name))
			}
		}
	}
	return statements
}
