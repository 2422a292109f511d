package tidy

import (
	"go/types"
	"slices"

	"github.com/dave/dst"
	"github.com/dave/dst/dstutil"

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
				return m.name == nil || mentions[field] > 0 || fixed[field] || t.twins[field] || t.Inspected[field]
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
		}
		return true
	})
}

// twinFields finds the fields of the structs that an unnamed struct type may be identical to,
// as values pass between those freely.
func twinFields(d *draft.Draft) map[types.Object]bool {
	byFields, unnamed := map[string][]*types.Struct{}, map[string]bool{}
	for _, pkg := range d.Packages {
		for _, file := range pkg.Files {
			dstutil.Apply(file.Syntax, func(c *dstutil.Cursor) bool {
				if n, ok := c.Node().(*dst.StructType); ok {
					if structure, ok := d.TypeOf(n).(*types.Struct); ok {
						key := ""
						for field := range structure.Fields() {
							key += field.Id() + " "
						}
						spec, named := c.Parent().(*dst.TypeSpec)
						byFields[key], unnamed[key] = append(byFields[key], structure), unnamed[key] || !named || spec.Assign
					}
				}
				return true
			}, nil)
		}
	}
	fields := map[types.Object]bool{}
	for key, twins := range byFields {
		for _, twin := range twins {
			for field := range twin.Fields() {
				fields[field] = unnamed[key]
			}
		}
	}
	return fields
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
