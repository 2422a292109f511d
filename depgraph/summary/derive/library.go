package main

import (
	"cmp"
	"errors"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
)

// A library is the standard library in SSA form.
type library struct {
	program *ssa.Program
	derived []*ssa.Package
	// values lists, by package, the functions that it uses other than by calling them.
	values map[*types.Package][]*ssa.Function
	// concrete lists the types that could be in an interface.
	concrete []types.Type
	// pooling lists the packages with a sync.Pool, and imports holds each package with all that it leads to.
	pooling []*ssa.Package
	imports map[*types.Package]map[*types.Package]bool
}

// load reads the packages as they are for a platform with no assembly of its own.
func load(patterns ...string) (*library, error) {
	roots, err := packages.Load(&packages.Config{
		Mode:       packages.LoadAllSyntax,
		Env:        append(os.Environ(), "GOOS=linux", "GOARCH=mips64", "CGO_ENABLED=0", "GOFLAGS=", "GOEXPERIMENT="),
		BuildFlags: []string{"-tags=purego,math_big_pure_go"},
	}, patterns...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(roots) > 0 {
		return nil, errors.New("the standard library does not load")
	}
	program, built := ssautil.AllPackages(roots, ssa.InstantiateGenerics|ssa.BareInits)
	l := &library{program: program, values: map[*types.Package][]*ssa.Function{}, imports: map[*types.Package]map[*types.Package]bool{}}
	l.derived = slices.DeleteFunc(built, func(pkg *ssa.Package) bool { return isInternal(pkg.Pkg) })
	program.Build()

	for loaded := range packages.Postorder(roots) {
		pkg := program.Package(loaded.Types)
		l.imports[pkg.Pkg] = map[*types.Package]bool{pkg.Pkg: true}
		for _, imported := range pkg.Pkg.Imports() {
			maps.Copy(l.imports[pkg.Pkg], l.imports[imported])
		}
		if !l.canAnalyse(pkg.Pkg) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(pkg.Members)) {
			if t, ok := pkg.Members[name].(*ssa.Type); ok && isPlain(t.Type()) && !types.IsInterface(t.Type()) {
				l.concrete = append(l.concrete, t.Type(), types.NewPointer(t.Type()))
			}
			if global, ok := pkg.Members[name].(*ssa.Global); ok && isPool(global) && !slices.Contains(l.pooling, pkg) {
				l.pooling = append(l.pooling, pkg)
			}
		}
	}
	for _, fn := range slices.SortedFunc(maps.Keys(ssautil.AllFunctions(program)), func(a, b *ssa.Function) int { return cmp.Compare(a.String(), b.String()) }) {
		if fn.Pkg != nil && l.canAnalyse(fn.Pkg.Pkg) && fn.TypeParams().Len() == 0 {
			l.findValues(fn)
		}
	}
	return l, nil
}

func isInternal(pkg *types.Package) bool { return strings.Contains(pkg.Path()+"/", "internal/") }

// isPlain reports whether a type is named and not generic.
func isPlain(t types.Type) bool {
	named, ok := t.(*types.Named)
	return ok && named.TypeParams().Len() == 0
}

func (l *library) isDerived(pkg *types.Package) bool {
	return slices.Contains(l.derived, l.program.Package(pkg))
}

func (l *library) canAnalyse(pkg *types.Package) bool {
	if axioms[pkg.Path()] != nil || strings.HasPrefix(pkg.Path(), "internal/runtime/") || pkg.Path() == "internal/sync" {
		return false
	}
	return isInternal(pkg) || l.isDerived(pkg) || slices.Contains([]string{"cmp", "maps", "slices"}, pkg.Path())
}

func (l *library) findValues(fn *ssa.Function) {
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			call, calls := instr.(ssa.CallInstruction)
			for _, operand := range instr.Operands(nil) {
				value, ok := (*operand).(*ssa.Function)
				if ok && !(calls && operand == &call.Common().Value) && !slices.Contains(l.values[fn.Pkg.Pkg], value) {
					l.values[fn.Pkg.Pkg] = append(l.values[fn.Pkg.Pkg], value)
				}
			}
		}
	}
}

// exported lists the functions and methods that a program can name in a package, those of interfaces too.
func exported(pkg *types.Package) (functions []*types.Func) {
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Func:
			functions = append(functions, object)
		case *types.TypeName:
			if !isPlain(object.Type()) {
				continue
			}
			functions = slices.AppendSeq(functions, object.Type().(*types.Named).Methods())
			if methods, ok := object.Type().Underlying().(*types.Interface); ok && object.Exported() {
				functions = slices.AppendSeq(functions, methods.ExplicitMethods())
			}
		}
	}
	return slices.DeleteFunc(functions, func(f *types.Func) bool { return !f.Exported() || f.Signature().TypeParams().Len() > 0 })
}

// implementations lists what a call of an interface's method may run.
func (l *library) implementations(method *types.Func) (functions []*ssa.Function) {
	iface := method.Signature().Recv().Type().Underlying().(*types.Interface)
	for _, t := range l.concrete {
		if pointer, ok := t.(*types.Pointer); types.Implements(t, iface) && !(ok && types.Implements(pointer.Elem(), iface)) {
			functions = append(functions, l.program.LookupMethod(t, method.Pkg(), method.Name()))
		}
	}
	return functions
}
