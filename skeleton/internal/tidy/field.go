package tidy

import (
	"go/types"
	"slices"

	"github.com/dave/dst"

	"github.com/goskel/skel/skeleton/internal/draft"
)

// dropUnusedFields removes the fields that nothing names from the structs whose layout nothing depends on.
func (t *tidier) dropUnusedFields() {
	mentions, fixed := map[types.Object]int{}, map[types.Object]bool{}
	t.eachFile(func(file *draft.File) {
		t.mentions(file.Syntax, mentions)
		t.findFixedFields(file, fixed)
	})
	t.eachFile(func(file *draft.File) {
		dst.Inspect(file.Syntax, func(n dst.Node) bool {
			spec, ok := n.(*dst.TypeSpec)
			if !ok || spec.Assign {
				return true
			}
			structure, ok := spec.Type.(*dst.StructType)
			if !ok {
				return true
			}
			fields := members(structure.Fields)
			unused := slices.DeleteFunc(slices.Clone(fields), func(m member) bool {
				field := t.Object(m.name)
				return m.name == nil || mentions[field] > 0 || fixed[field] || t.Inspected[field]
			})
			if len(unused) == len(fields) && len(fields) > 0 { // pointers to empty structs need not differ
				unused = unused[1:]
			}
			for _, m := range unused {
				t.remove(structure.Fields, m)
			}
			return true
		})
	})
}

// findFixedFields adds the fields of each struct that must keep them all: one that is listed
// without keys, or must be identical to another, or whose size decides how a slice grows.
func (t *tidier) findFixedFields(file *draft.File, fixed map[types.Object]bool) {
	var fix func(types.Type)
	fix = func(typ types.Type) {
		if typ == nil {
			return
		}
		switch typ := typ.Underlying().(type) {
		case *types.Struct:
			for field := range typ.Fields() {
				if !fixed[field.Origin()] {
					fixed[field.Origin()] = true
					if !isPointerLike(field.Type()) {
						fix(field.Type())
					}
				}
			}
		case *types.Map:
			fix(typ.Key())
		case interface{ Elem() types.Type }:
			if _, named := typ.Elem().(*types.Named); !named || !isPointerLike(typ.Elem()) {
				fix(typ.Elem())
			}
		}
	}
	dst.Inspect(file.Syntax, func(n dst.Node) bool {
		switch n := n.(type) {
		case *dst.CompositeLit:
			if typ := file.TypeOf(n); typ != nil && len(n.Elts) > 0 {
				_, keyed := n.Elts[0].(*dst.KeyValueExpr)
				if pointer, ok := typ.Underlying().(*types.Pointer); ok {
					typ = pointer.Elem()
				}
				if structure, ok := typ.Underlying().(*types.Struct); ok && !keyed {
					for field := range structure.Fields() {
						fixed[field.Origin()] = true
					}
				}
			}
		case *dst.MapType:
			fix(file.TypeOf(n))
		case *dst.CallExpr:
			callee := t.Callee(n)
			if t.IsConversion(n) && file.TypeOf(n) != nil && !types.IsInterface(file.TypeOf(n)) {
				fix(file.TypeOf(n))
				fix(file.TypeOf(n.Args[0]))
			} else if _, builtin := callee.(*types.Builtin); builtin && (callee.Name() == "append" || callee.Pkg() != nil) {
				if slice, ok := underlying(file.TypeOf(n.Args[0])).(*types.Slice); !ok || !isPointerLike(slice.Elem()) {
					fix(file.TypeOf(n.Args[0]))
				}
			}
		case *dst.StructType:
			t.fixTwins(file, n, fixed)
		}
		return true
	})
}

// fixTwins fixes the named structs that an unnamed struct type is identical to, as values pass between them freely.
func (t *tidier) fixTwins(file *draft.File, unnamed *dst.StructType, fixed map[types.Object]bool) {
	structure, ok := file.TypeOf(unnamed).(*types.Struct)
	if !ok || structure.NumFields() == 0 {
		return
	}
	name := structure.Field(0).Id()
twins:
	for _, twin := range t.structs[name] {
		if twin != structure && twin.NumFields() == structure.NumFields() {
			for i := range twin.NumFields() {
				if twin.Field(i).Id() != structure.Field(i).Id() {
					continue twins
				}
			}
			for field := range twin.Fields() {
				fixed[field] = true
			}
		}
	}
}

// indexStructs lists the draft's struct types by the name of their first field.
func indexStructs(d *draft.Draft) map[string][]*types.Struct {
	structs := map[string][]*types.Struct{}
	for _, pkg := range d.Packages {
		for _, file := range pkg.Files {
			dst.Inspect(file.Syntax, func(n dst.Node) bool {
				if n, ok := n.(*dst.StructType); ok {
					if structure, ok := file.TypeOf(n).(*types.Struct); ok && structure.NumFields() > 0 {
						structs[structure.Field(0).Id()] = append(structs[structure.Field(0).Id()], structure)
					}
				}
				return true
			})
		}
	}
	return structs
}

func underlying(typ types.Type) types.Type {
	if typ == nil {
		return nil
	}
	return typ.Underlying()
}

func isPointerLike(typ types.Type) bool {
	switch typ.Underlying().(type) {
	case *types.Struct, *types.Array:
		return false
	}
	return true
}
