package draft

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/dave/dst"

	"github.com/goskel/skel/depgraph/outline"
)

// A Place writes names, types and zeros as they are spelt at one position of a file.
type Place struct {
	*File
	pos token.Pos
}

// At returns the place at a position of the original.
func (f *File) At(pos token.Pos) Place { return Place{f, pos} }

// IsConversion reports whether a call converts a value to a type.
func (d *Draft) IsConversion(call *dst.CallExpr) bool {
	switch function := Unparen(call.Fun).(type) {
	case *dst.ArrayType, *dst.MapType, *dst.ChanType, *dst.FuncType, *dst.StructType, *dst.InterfaceType:
		return true
	case *dst.StarExpr:
		return d.IsConversion(&dst.CallExpr{Fun: function.X})
	}
	_, named := d.Callee(call).(*types.TypeName)
	return named
}

// TypeOf returns the type of the original's expression that e stands for, or nil.
func (d *Draft) TypeOf(e dst.Expr) types.Type {
	if original, ok := d.Source(e).(ast.Expr); ok {
		return d.infos[d.fset.File(original.Pos())].TypeOf(original)
	}
	return nil
}

// HasOwnType reports whether e has type t wherever it stands, unlike a constant, a shift of
// one, or a comparison, which take their type from their surroundings.
func (f *File) HasOwnType(e dst.Expr, t types.Type) bool {
	original, ok := f.Source(e).(ast.Expr)
	if !ok {
		return false
	}
	own := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	return types.CheckExpr(f.Package.Fset, f.Package.Types, original.Pos(), original, own) == nil && types.Identical(own.TypeOf(original), t)
}

// Ident returns a new identifier for an object.
func (d *Draft) Ident(object types.Object) *dst.Ident {
	id := new(dst.Ident)
	d.Refer(id, origin(object))
	return id
}

// Name refers to an object, through its package's import if need be.
func (p Place) Name(object types.Object) dst.Expr {
	if pkg, _ := p.Speller.Qualifier(object, p.pos); pkg != nil && object.Parent() != nil {
		return &dst.SelectorExpr{X: p.Ident(pkg), Sel: p.Ident(object)}
	}
	return p.Ident(object)
}

// Builtin refers to something predeclared.
func (p Place) Builtin(name string) dst.Expr { return p.Ident(types.Universe.Lookup(name)) }

// Zero writes the zero of a type for which Speller.CanZero holds.
func (p Place) Zero(t types.Type, typed bool) dst.Expr {
	var zero dst.Expr
	var plain types.Type
	switch outline.ZeroFormOf(t) {
	case outline.ZeroNumber:
		zero, plain = &dst.BasicLit{Kind: token.INT, Value: "0"}, types.Typ[types.Int]
	case outline.ZeroString:
		zero, plain = &dst.BasicLit{Kind: token.STRING, Value: `""`}, types.Typ[types.String]
	case outline.ZeroBool:
		zero, plain = p.Builtin("false"), types.Typ[types.Bool]
	case outline.ZeroNil:
		zero = p.Builtin("nil")
	case outline.ZeroComposite:
		return &dst.CompositeLit{Type: p.Type(t)}
	case outline.ZeroNew:
		return &dst.StarExpr{X: &dst.CallExpr{Fun: p.Builtin("new"), Args: []dst.Expr{p.Type(t)}}}
	}
	if !typed || t == plain {
		return zero
	}
	return p.Convert(t, zero)
}

// Func writes a function literal that takes nothing and returns a type for which Speller.CanSpell holds.
func (p Place) Func(result types.Type, body ...dst.Stmt) dst.Expr {
	results := &dst.FieldList{List: []*dst.Field{{Type: p.Type(result)}}}
	return &dst.FuncLit{Type: &dst.FuncType{Func: true, Params: new(dst.FieldList), Results: results}, Body: &dst.BlockStmt{List: body}}
}

// Convert writes a conversion to a type for which Speller.CanSpell holds.
func (p Place) Convert(t types.Type, e dst.Expr) dst.Expr {
	name := p.Type(t)
	switch name.(type) {
	case *dst.StarExpr, *dst.FuncType, *dst.ChanType:
		name = &dst.ParenExpr{X: name}
	}
	return &dst.CallExpr{Fun: name, Args: []dst.Expr{e}}
}

// Type writes a type for which Speller.CanSpell holds.
func (p Place) Type(t types.Type) dst.Expr {
	switch t := t.(type) {
	case *types.Basic:
		return p.Builtin(t.Name())
	case *types.Named:
		return p.instantiated(t.Obj(), t.TypeArgs())
	case *types.Alias:
		return p.instantiated(t.Obj(), t.TypeArgs())
	case *types.TypeParam:
		return p.Name(t.Obj())
	case *types.Pointer:
		return &dst.StarExpr{X: p.Type(t.Elem())}
	case *types.Slice:
		return &dst.ArrayType{Elt: p.Type(t.Elem())}
	case *types.Array:
		return &dst.ArrayType{Len: Int(int(t.Len())), Elt: p.Type(t.Elem())}
	case *types.Map:
		return &dst.MapType{Key: p.Type(t.Key()), Value: p.Type(t.Elem())}
	case *types.Chan:
		return p.channel(t)
	case *types.Signature:
		return &dst.FuncType{Func: true, Params: p.fields(t.Params(), t.Variadic()), Results: p.fields(t.Results(), false)}
	case *types.Struct:
		return &dst.StructType{Fields: &dst.FieldList{Opening: true, Closing: true}}
	}
	return &dst.InterfaceType{Methods: &dst.FieldList{Opening: true, Closing: true}}
}

func (p Place) channel(t *types.Chan) dst.Expr {
	element := p.Type(t.Elem())
	if _, nested := element.(*dst.ChanType); nested {
		element = &dst.ParenExpr{X: element}
	}
	directions := map[types.ChanDir]dst.ChanDir{types.SendRecv: dst.SEND | dst.RECV, types.SendOnly: dst.SEND, types.RecvOnly: dst.RECV}
	return &dst.ChanType{Dir: directions[t.Dir()], Value: element}
}

func (p Place) instantiated(name *types.TypeName, arguments *types.TypeList) dst.Expr {
	if arguments.Len() == 0 {
		return p.Name(name)
	}
	instance := &dst.IndexListExpr{X: p.Name(name)}
	for argument := range arguments.Types() {
		instance.Indices = append(instance.Indices, p.Type(argument))
	}
	return instance
}

func (p Place) fields(tuple *types.Tuple, variadic bool) *dst.FieldList {
	list := new(dst.FieldList)
	for i := range tuple.Len() {
		field := &dst.Field{Type: p.Type(tuple.At(i).Type())}
		if variadic && i == tuple.Len()-1 {
			field.Type = &dst.Ellipsis{Elt: field.Type.(*dst.ArrayType).Elt}
		}
		list.List = append(list.List, field)
	}
	return list
}

// Int writes an integer.
func Int(n int) dst.Expr { return &dst.BasicLit{Kind: token.INT, Value: strconv.Itoa(n)} }
