package rewrite

import (
	"go/ast"
	"go/token"
)

// ForRealMPI rewrites packages for a process that is one rank. Calls announce their sites and
// goroutines get numbers, as for the simulator, and nothing else changes. No package may be Private.
func ForRealMPI(fset *token.FileSet, packages []*Package) (Output, error) {
	p := newProgram(fset, packages)
	p.realMPI = true
	return p.rewrite(packages)
}

// taskPackage returns the name, in this file, of the package that has At, SetSite and Go.
func (a *addedImports) taskPackage() string {
	if a.program.realMPI {
		return a.name(nativePackage)
	}
	return a.name(processPackage)
}

// visitForRealMPI is visit with only the rules of ForRealMPI.
func (f *fileRewriter) visitForRealMPI(n ast.Node, stack []ast.Node) bool {
	if f.claimed[n] {
		return true
	}
	switch n := n.(type) {
	case *ast.CallExpr:
		if fn := namedFunction(f.info, n.Fun); fn != nil && fn.FullName() == "(*sync.WaitGroup).Go" {
			body := n.Args[len(n.Args)-1]
			f.replace(body, text("%s.AsTask(", f.imports.taskPackage()), source(body), text(")"))
		}
		f.rewriteCall(n)
	case *ast.ExprStmt:
		f.rewriteCharge(n, stack)
	case *ast.DeferStmt:
		f.rewriteDefer(n)
	case *ast.GoStmt:
		f.rewriteGo(n)
	}
	return true
}
