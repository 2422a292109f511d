package program

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/packages"
)

// SkelAlias is the name under which edited source imports [SkelPath].
const SkelAlias = "skel_runtime_"

// ImportEdit returns the edit that makes a file import a package. The name may be "".
func ImportEdit(file *ast.File, name, path string) Edit {
	spec := fmt.Sprintf("%s %q", name, path)
	if len(file.Decls) > 0 {
		if group, ok := file.Decls[0].(*ast.GenDecl); ok && group.Tok == token.IMPORT && group.Lparen.IsValid() {
			return Edit{Pos: group.Lparen + 1, End: group.Lparen + 1, Text: spec + ";"}
		}
	}
	return Edit{Pos: file.Name.End(), End: file.Name.End(), Text: "; import " + spec}
}

// Spell writes a type with the names that a file gives its imports.
func Spell(pkg *packages.Package, file *ast.File, t types.Type) string {
	return types.TypeString(t, func(other *types.Package) string {
		if other == pkg.Types {
			return ""
		}
		for _, spec := range file.Imports {
			if name := pkg.TypesInfo.PkgNameOf(spec); name.Imported() == other && name.Name() == "." {
				return ""
			} else if name.Imported() == other && name.Name() != "_" {
				return name.Name()
			}
		}
		return other.Name()
	})
}
