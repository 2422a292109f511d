package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// A witness is an expression without effects from whose type the compiler can
// infer a hole.
type witness struct {
	typ   types.Type
	write func() string
}

// witnessFor searches the package's initialisers: a type that the package
// cannot name came from a function, variable, constant, method or field there.
func (s *speller) witnessFor(hole types.Type) (witness, bool) {
	for spec := range variableSpecs(s.pkg) {
		for n := range ast.Preorder(spec) {
			w, ok := s.witnessAt(n)
			if ok && slices.ContainsFunc(s.holesIn(w.typ), func(t types.Type) bool { return types.Identical(t, hole) }) {
				return w, true
			}
		}
	}
	return witness{}, false
}

func (s *speller) witnessAt(n ast.Node) (witness, bool) {
	switch n := n.(type) {
	case *ast.Ident:
		obj := s.pkg.Info.Uses[n]
		if obj == nil || obj.Pkg() == nil || s.isOwn(obj) || !s.canName(obj) {
			break
		}
		switch obj.(type) {
		case *types.Var, *types.Const, *types.Func:
			instance, generic := s.pkg.Info.Instances[n]
			if !generic {
				return witness{types.Default(obj.Type()), func() string { return s.name(obj) }}, true
			}
			if len(s.holesIn(slices.Collect(instance.TypeArgs.Types())...)) == 0 {
				return witness{instance.Type, func() string { return s.name(obj) + s.typeArguments(instance.TypeArgs) }}, true
			}
		}
	case *ast.SelectorExpr:
		selection := s.pkg.Info.Selections[n]
		if selection == nil || selection.Kind() == types.MethodExpr || len(s.holesIn(selection.Recv())) > 0 {
			break
		}
		if method, ok := selection.Obj().(*types.Func); ok {
			receiver := selection.Recv()
			if !isPointer(receiver) && !types.IsInterface(receiver) {
				receiver = types.NewPointer(receiver)
			}
			sig := selection.Type().(*types.Signature)
			parameters := slices.AppendSeq([]*types.Var{types.NewParam(0, nil, "", receiver)}, sig.Params().Variables())
			return witness{
				types.NewSignatureType(nil, nil, nil, types.NewTuple(parameters...), sig.Results(), sig.Variadic()),
				func() string { return fmt.Sprintf("(%s).%s", s.spell(receiver), method.Name()) },
			}, true
		}
		if len(selection.Index()) == 1 {
			holder := selection.Recv()
			if pointer, ok := holder.Underlying().(*types.Pointer); ok {
				holder = pointer.Elem()
			}
			return witness{selection.Type(), func() string { return fmt.Sprintf("(%s{}).%s", s.spell(holder), n.Sel.Name) }}, true
		}
	}
	return witness{}, false
}

// holesIn returns the holes that spelling the types would leave.
func (s *speller) holesIn(list ...types.Type) []types.Type {
	trial := newSpeller(s.packageState, &addedImports{program: s.program})
	for _, t := range list {
		trial.spell(t)
	}
	return trial.holes
}
