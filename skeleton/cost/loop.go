package cost

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/slicer"
)

// loop charges for a loop: as a whole if its counts are known, and otherwise from the inside.
func (p *planner) loop(in *pointsto.Instance, u *outline.Unit) (o outcome) {
	whole := func(r *region) { r.addLoop(in, u, once, everything) }
	activity := p.slice.Activity(in, u)
	if activity == slicer.Communicating {
		return p.betweenCalls(in, u).and(p.descend(in, u))
	}
	if activity == slicer.Quiet && p.slice.Attempt(func() bool {
		o = p.place(in, site{statement: u, part: branches}, whole)
		return !o.guessed
	}) {
		// A loop that leaves the charging to a function which it calls may have inner loops as well.
		if !o.charged && p.slice.Has(depgraph.SourceOf(in, u)) {
			return p.descend(in, u)
		}
		return o
	}
	if p.slice.Has(depgraph.SourceOf(in, u)) {
		return p.perTrip(in, u).and(p.descend(in, u))
	}
	// A loop over objects that the skeleton has anyway can stay, and let each charge for itself.
	limit := func(n depgraph.Node) bool { return n.Unit != u && p.slice.IsWork(n) }
	if p.rangesOverObjects(in, u) && p.slice.Attempt(func() bool {
		if !p.slice.Try(limit, depgraph.Counts, depgraph.SourceOf(in, u)) {
			return false
		}
		o = p.descend(in, u)
		return o.charged && !o.guessed
	}) {
		return o
	}
	return p.place(in, site{statement: u, part: branches}, whole)
}

// perTrip charges for the straight-line part of a loop that stays.
func (p *planner) perTrip(in *pointsto.Instance, u *outline.Unit) (o outcome) {
	if p.slice.Attempt(func() bool {
		o = p.place(in, site{statement: u, part: branches}, func(r *region) { r.addLoop(in, u, once, flat) })
		return !o.guessed
	}) {
		return o
	}
	return p.eachTrip(in, u, 0)
}

// betweenCalls charges for the straight-line part of a loop that communicates, where that can
// matter beside the calls: if it is long, or has lost work on trips that may make no call.
func (p *planner) betweenCalls(in *pointsto.Instance, u *outline.Unit) outcome {
	var lostWork, sometimes, always bool
	for _, child := range slices.Concat(p.children(u)...) {
		if p.slice.Activity(in, child) == slicer.Communicating {
			_, conditional := child.Node.(*ast.IfStmt)
			sometimes, always = sometimes || conditional, always || !conditional
		}
		lostWork = lostWork || !p.slice.Has(depgraph.SourceOf(in, child))
	}
	if lostWork && sometimes && !always {
		return p.eachTrip(in, u, 0)
	}
	return p.eachTrip(in, u, negligibleOps)
}

// eachTrip charges at the top of a loop's body, if a trip takes at least that many operations.
func (p *planner) eachTrip(in *pointsto.Instance, u *outline.Unit, leastOps float64) outcome {
	r := p.estimate(in, u, nil, func(r *region) { r.addBody(in, u, once, flat) })
	total := Charge{trips: once}
	for _, c := range r.bill {
		total.Ops, total.Bytes, total.Kept = rounded(total.Ops+c.Ops), rounded(total.Bytes+c.Bytes), rounded(total.Kept+c.Kept)
	}
	if r.delegates || total.Ops < leastOps {
		return outcome{}
	}
	return p.record(site{p.slice.VersionOf(in), u, trip}, []Charge{total})
}

func (p *planner) rangesOverObjects(in *pointsto.Instance, u *outline.Unit) bool {
	loop, ok := u.Node.(*ast.RangeStmt)
	if !ok {
		return false
	}
	_, x := p.graph.Evaluation(in, loop.X)
	if x == nil {
		return false
	}
	slice, ok := iterated(x).Type().Underlying().(*types.Slice)
	return ok && p.graph.Points.HasPointers(slice.Elem())
}
