package rewrite

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// asUntypedBool is appended to a boolean operand to let it take any boolean type.
const asUntypedBool = " == (0 == 0)"

// isUntyped reports whether e takes its type from where it stands, and so
// might get another if it were moved. The type checker records only the
// outcome. Every constant counts, since none ever needs to be moved.
func (f *fileRewriter) isUntyped(e ast.Expr) bool {
	if tv := f.info.Types[e]; tv.Value != nil || tv.IsNil() {
		return true
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.isUntyped(e.X)
	case *ast.UnaryExpr:
		return e.Op != token.ARROW && e.Op != token.AND && f.isUntyped(e.X)
	case *ast.BinaryExpr:
		switch e.Op {
		case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
			return true
		case token.SHL, token.SHR:
			return f.isUntyped(e.X)
		}
		return f.isUntyped(e.X) && f.isUntyped(e.Y)
	}
	return false
}

// isStaticFunction reports whether e names a function or a builtin. These need
// no evaluation, and a generic one may depend on its place for its type.
func (f *fileRewriter) isStaticFunction(e ast.Expr) bool {
	fn := namedFunction(f.info, e)
	return fn != nil && fn.Signature().Recv() == nil || f.info.Types[e].IsBuiltin()
}

func defaultType(value constant.Value) types.Type {
	return types.Typ[map[constant.Kind]types.BasicKind{
		constant.Bool: types.Bool, constant.String: types.String, constant.Int: types.Int,
		constant.Float: types.Float64, constant.Complex: types.Complex128,
	}[value.Kind()]]
}
