package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A speller writes types as source for a package's added file.
//
// A variable may have a type that its package cannot name, as in
// var order = binary.BigEndian. Such a type is a hole: it is spelt as a type
// parameter, which the compiler infers from a witness (witness.go).
type speller struct {
	*packageState
	imports *addedImports
	holes   []types.Type
	helpers []string // functions that witnesses call
}

func newSpeller(s *packageState, imports *addedImports) *speller {
	return &speller{packageState: s, imports: imports}
}

// declare returns the declaration of name as a pointer to a new struct with a
// field for each variable.
func (s *speller) declare(name string, variables []*types.Var) (string, error) {
	var fields, parameters, arguments strings.Builder
	witnessed := 0
	for _, v := range variables {
		fmt.Fprintf(&fields, "\t%s %s\n", v.Name(), s.spell(s.pkg.Compiled.Scope().Lookup(v.Name()).Type()))
		for ; witnessed < len(s.holes); witnessed++ {
			w, ok := s.witnessFor(s.holes[witnessed], nil)
			if !ok {
				return "", fmt.Errorf("%s: each rank needs its own %s, but its type %s cannot be named in this package\n"+
					"declare the variable with a type that can, such as an interface", s.fset.Position(v.Pos()), v.Name(), v.Type())
			}
			fmt.Fprintf(&parameters, "_ %s, ", s.spell(w.typ))
			fmt.Fprintf(&arguments, "%s, ", w.write())
		}
	}
	declared, passed := s.typeParameters()
	typeName := s.prefix + "globals"
	return fmt.Sprintf("type %[1]s%[2]s struct {\n%[3]s}\n\nfunc %[1]sNew%[2]s(%[4]s) *%[1]s%[5]s { return &%[1]s%[5]s{} }\n\nvar %[6]s = %[1]sNew(%[7]s)\n\n",
		typeName, declared, &fields, &parameters, passed, name, &arguments) + strings.Join(s.helpers, ""), nil
}

// typeParameters returns the holes as a declaration's type parameters, and as arguments for them.
func (s *speller) typeParameters() (declared, passed string) {
	if len(s.holes) == 0 {
		return "", ""
	}
	for i, hole := range s.holes {
		constraint := "interface{}"
		if types.Comparable(hole) {
			constraint = predeclared("comparable", s.imports)
		}
		declared += fmt.Sprintf("%sT%d %s, ", s.prefix, i, constraint)
	}
	return "[" + declared + "]", "[" + numbered(s.prefix+"T", len(s.holes)) + "]"
}

// predeclared returns a name for a predeclared type that nothing can shadow.
func predeclared(name string, imports *addedImports) string {
	return imports.name(processPackage) + "." + strings.ToUpper(name[:1]) + name[1:]
}

func (s *speller) spell(t types.Type) string {
	if alias, ok := t.(*types.Alias); ok && !s.canName(alias.Obj()) {
		return s.spell(alias.Rhs())
	}
	if s.isHole(t) {
		i := slices.IndexFunc(s.holes, func(hole types.Type) bool { return types.Identical(hole, t) })
		if i < 0 {
			i = len(s.holes)
			s.holes = append(s.holes, t)
		}
		return fmt.Sprintf("%sT%d", s.prefix, i)
	}
	switch t := t.(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return s.imports.name("unsafe") + ".Pointer"
		}
		return s.name(types.Universe.Lookup(t.Name()))
	case *types.Named:
		return s.name(t.Obj()) + s.typeArguments(t.TypeArgs())
	case *types.Alias:
		return s.name(t.Obj()) + s.typeArguments(t.TypeArgs())
	case *types.Pointer:
		return "*" + s.spell(t.Elem())
	case *types.Slice:
		return "[]" + s.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", s.spell(t.Key()), s.spell(t.Elem()))
	case *types.Chan:
		keyword := [...]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()]
		return fmt.Sprintf("%s (%s)", keyword, s.spell(t.Elem()))
	case *types.Signature:
		return "func" + s.signature(t)
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			field := s.spell(t.Field(i).Type())
			if !t.Field(i).Embedded() {
				field = t.Field(i).Name() + " " + field
			}
			if tag := t.Tag(i); tag != "" {
				field += fmt.Sprintf(" %q", tag)
			}
			fields = append(fields, field)
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	case *types.Interface:
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Name()+s.signature(method.Signature()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	}
	panic(fmt.Sprintf("rewrite: a package-level variable has type %T", t))
}

func (s *speller) signature(sig *types.Signature) string {
	list := func(tuple *types.Tuple, variadic bool) string {
		var items []string
		for i := range tuple.Len() {
			if t := tuple.At(i).Type(); variadic && i == tuple.Len()-1 {
				items = append(items, "..."+s.spell(t.(*types.Slice).Elem()))
			} else {
				items = append(items, s.spell(t))
			}
		}
		return "(" + strings.Join(items, ", ") + ")"
	}
	return list(sig.Params(), sig.Variadic()) + " " + list(sig.Results(), false)
}

func (s *speller) typeArguments(list *types.TypeList) string {
	if list.Len() == 0 {
		return ""
	}
	var items []string
	for t := range list.Types() {
		items = append(items, s.spell(t))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// name refers to an object for which canName holds.
func (s *speller) name(obj types.Object) string {
	switch {
	case obj.Pkg() == nil && s.pkg.Types.Scope().Lookup(obj.Name()) != nil:
		return predeclared(obj.Name(), s.imports)
	case obj.Pkg() == nil || s.isOwn(obj):
		return obj.Name()
	case s.isPerRank(obj):
		return s.imports.name(obj.Pkg().Path()) + "." + s.globalsName(obj.Pkg()) + "." + obj.Name()
	}
	if name, ok := substitute(obj, s.pkg.Role, s.imports); ok {
		return name
	}
	return s.imports.name(obj.Pkg().Path()) + "." + obj.Name()
}

func (s *speller) isOwn(obj types.Object) bool {
	return obj.Pkg() != nil && obj.Pkg().Path() == s.pkg.Types.Path()
}

func (s *speller) canName(obj types.Object) bool {
	if obj.Pkg() == nil {
		return true
	}
	return isPackageLevel(obj) && (s.isOwn(obj) || ast.IsExported(obj.Name()) && s.canImport(obj.Pkg()))
}

// canImport errs towards no for internal packages: a witness will do instead.
func (s *speller) canImport(pkg *types.Package) bool {
	elements := strings.Split(pkg.Path(), "/")
	return !slices.Contains(elements, "internal") && elements[0] != "vendor" || slices.Contains(s.pkg.Types.Imports(), pkg)
}

// isHole reports whether t cannot be written even if its parts can.
func (s *speller) isHole(t types.Type) bool {
	switch t := t.(type) {
	case *types.TypeParam:
		return true
	case *types.Basic:
		return t.Kind() == types.Invalid || t.Info()&types.IsUntyped != 0
	case *types.Named:
		return !s.canName(t.Obj())
	case *types.Struct:
		for field := range t.Fields() {
			if !field.Exported() && !s.isOwn(field) {
				return true
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			if !method.Exported() && !s.isOwn(method) {
				return true
			}
		}
	}
	return false
}
