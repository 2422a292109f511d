package prune

import (
	"go/token"
	"go/types"
	"strconv"

	"github.com/dave/dst"

	"github.com/goskel/skel/skeleton/cost"
)

// charges writes the calls that take the time of a statement's work.
func (p pruner) charges(charges []cost.Charge, statement dst.Stmt) (calls []dst.Stmt) {
	for _, charge := range charges {
		at := p.at(statement)
		trips, function := charge.Trips(at), "Compute"
		if charge.Guess() {
			function = "Guess"
		}
		if charge.Guarded {
			trips = &dst.CallExpr{Fun: at.Runtime("Try"), Args: []dst.Expr{at.Func(types.Typ[types.Int], &dst.ReturnStmt{Results: []dst.Expr{trips}})}}
		}
		each := &dst.CompositeLit{Type: at.Runtime("Cost"), Elts: []dst.Expr{amount("Ops", charge.Ops)}}
		if charge.Bytes > 0 {
			each.Elts = append(each.Elts, amount("Bytes", charge.Bytes))
		}
		call := &dst.ExprStmt{X: &dst.CallExpr{Fun: at.Runtime(function), Args: []dst.Expr{trips, each}}}
		call.Decs.Before, call.Decs.After = dst.NewLine, dst.NewLine
		p.StandFor(call, statement)
		calls = append(calls, call)
	}
	return calls
}

func amount(field string, x float64) dst.Expr {
	return &dst.KeyValueExpr{Key: dst.NewIdent(field), Value: &dst.BasicLit{Kind: token.FLOAT, Value: strconv.FormatFloat(x, 'f', -1, 64)}}
}
