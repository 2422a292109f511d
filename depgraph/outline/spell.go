package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

// A Speller knows which types and zeros can be written at each place in a file.
type Speller struct {
	file, function *types.Scope
	imports        map[*types.Package]*types.PkgName
}

// NewSpeller returns the speller for one file of a package.
func NewSpeller(pkg *packages.Package, file *ast.File) *Speller {
	s := &Speller{file: pkg.TypesInfo.Scopes[file], imports: map[*types.Package]*types.PkgName{}}
	for _, spec := range file.Imports {
		if name := pkg.TypesInfo.PkgNameOf(spec); name != nil && name.Name() != "_" && name.Name() != "." {
			s.imports[name.Imported()] = name
		}
	}
	return s
}

// FileAt returns the file of a package that holds a position.
func FileAt(pkg *packages.Package, pos token.Pos) *ast.File {
	return pkg.Syntax[slices.IndexFunc(pkg.Syntax, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd })]
}

// Sees reports whether the object's bare name denotes it at pos.
func (s *Speller) Sees(object types.Object, pos token.Pos) bool {
	return s.Lookup(object.Name(), pos) == object
}

// Lookup returns what a name denotes at pos, or nil.
func (s *Speller) Lookup(name string, pos token.Pos) types.Object {
	// A file may have thousands of functions, and questions come in runs about one.
	if s.function == nil || !s.function.Contains(pos) {
		s.function = s.file.Innermost(pos)
		for s.function != nil && s.function != s.file && s.function.Parent() != s.file {
			s.function = s.function.Parent()
		}
	}
	scope := s.function
	if scope == nil || scope == s.file {
		scope, s.function = s.file, nil
	} else {
		scope = scope.Innermost(pos)
	}
	_, found := scope.LookupParent(name, pos)
	return found
}

// SeesBuiltin reports whether a predeclared name has its usual meaning at pos.
func (s *Speller) SeesBuiltin(name string, pos token.Pos) bool {
	return s.Sees(types.Universe.Lookup(name), pos)
}

// Qualifier returns the import through which object is named at pos, nil if its bare name
// will do, and whether it can be named at all.
func (s *Speller) Qualifier(object types.Object, pos token.Pos) (*types.PkgName, bool) {
	if s.Sees(object, pos) {
		return nil, true
	}
	name := s.imports[object.Pkg()]
	return name, name != nil && object.Exported() && object.Parent() == object.Pkg().Scope() && s.Sees(name, pos)
}

// CanSpell reports whether the type can be written at pos with the imports that the file has.
func (s *Speller) CanSpell(t types.Type, pos token.Pos) bool {
	spellable := true
	visitType(t, func(name *types.TypeName) {
		if name == nil {
			spellable = false
		} else if _, ok := s.Qualifier(name, pos); !ok {
			spellable = false
		}
	})
	return spellable
}

// A ZeroForm is the way to write a type's zero value.
type ZeroForm uint8

const (
	ZeroNumber    ZeroForm = iota // 0
	ZeroString                    // ""
	ZeroBool                      // false
	ZeroNil                       // nil
	ZeroComposite                 // T{}
	ZeroNew                       // *new(T)
)

// ZeroFormOf classifies a type by how its zero is written.
func ZeroFormOf(t types.Type) ZeroForm {
	_, parameter := types.Unalias(t).(*types.TypeParam)
	switch {
	case allBasic(t, types.IsNumeric):
		return ZeroNumber
	case allBasic(t, types.IsString):
		return ZeroString
	case allBasic(t, types.IsBoolean):
		return ZeroBool
	case parameter:
		return ZeroNew
	case IsComposite(t):
		return ZeroComposite
	}
	return ZeroNil
}

// CanZero reports whether a zero of the type can be written at pos, if need be with its type.
func (s *Speller) CanZero(t types.Type, typed bool, pos token.Pos) bool {
	switch ZeroFormOf(t) {
	case ZeroBool:
		if !s.SeesBuiltin("false", pos) {
			return false
		}
	case ZeroNil:
		if !s.SeesBuiltin("nil", pos) {
			return false
		}
	case ZeroNew:
		return s.SeesBuiltin("new", pos) && s.CanSpell(t, pos)
	case ZeroComposite:
		typed = true
	}
	return !typed || s.CanSpell(t, pos)
}

func typeNames(t types.Type) (names []types.Object) {
	visitType(t, func(name *types.TypeName) {
		if name != nil {
			names = append(names, name)
		}
	})
	return names
}

// visitType calls visit with each name in the written form of t, and with nil for a part
// that a skeleton never writes out, such as a struct type with fields.
func visitType(t types.Type, visit func(*types.TypeName)) {
	switch t := t.(type) {
	case *types.Basic:
		name, _ := types.Universe.Lookup(t.Name()).(*types.TypeName)
		visit(name)
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		visit(t.Obj())
		for argument := range t.TypeArgs().Types() {
			visitType(argument, visit)
		}
	case *types.TypeParam:
		visit(t.Obj())
	case *types.Map:
		visitType(t.Key(), visit)
		visitType(t.Elem(), visit)
	case interface{ Elem() types.Type }:
		visitType(t.Elem(), visit)
	case *types.Signature:
		for _, part := range append(tupleTypes(t.Params()), tupleTypes(t.Results())...) {
			visitType(part, visit)
		}
	case *types.Struct:
		if t.NumFields() > 0 {
			visit(nil)
		}
	case *types.Interface:
		if !t.Empty() {
			visit(nil)
		}
	default:
		visit(nil)
	}
}
