package cost

import (
	"cmp"
	"maps"
	"slices"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/slicer"
)

// A Site is a statement of one version with the charges that stand in front of it, or at the top of its body.
type Site struct {
	Version   *slicer.Version
	Statement *outline.Unit
	Inside    bool
	// Charges is empty for a statement whose cost a directive gives.
	Charges []Charge
	// Whole says that nothing which the statement runs has a charge of its own.
	Whole bool
}

// Sites lists the plan's sites in order of position.
func (p *Plan) Sites(s *slicer.Slice) (sites []Site) {
	charged, seen := map[*slicer.Version][]*outline.Unit{}, map[site]bool{}
	for at := range p.charges {
		charged[at.version] = append(charged[at.version], at.statement)
	}
	for at := range p.charges {
		if at.part == branches {
			at.part = header
		}
		if seen[at] {
			continue
		}
		seen[at] = true
		if at.part == trip {
			sites = append(sites, Site{Version: at.version, Statement: at.statement, Inside: true, Charges: p.Inside(at.version, at.statement)})
		} else {
			sites = append(sites, Site{Version: at.version, Statement: at.statement, Charges: p.Before(at.version, at.statement), Whole: p.isWhole(s, at, charged)})
		}
	}
	for statement := range p.priced {
		sites = append(sites, Site{Statement: statement, Whole: true})
	}
	order := func(site Site) int { return slices.Index(s.Versions(site.Statement.Func), site.Version) }
	slices.SortFunc(sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(a.Statement.Pos(), b.Statement.Pos()), cmp.Compare(rank(a.Inside), rank(b.Inside)), cmp.Compare(order(a), order(b)))
	})
	return sites
}

func rank(later bool) int {
	if later {
		return 1
	}
	return 0
}

func (p *Plan) isWhole(s *slicer.Slice, at site, charged map[*slicer.Version][]*outline.Unit) bool {
	if len(p.Inside(at.version, at.statement)) > 0 || slices.ContainsFunc(charged[at.version], func(u *outline.Unit) bool {
		return u != at.statement && at.statement.Pos() <= u.Pos() && u.Pos() < at.statement.Node.End()
	}) {
		return false
	}
	for _, in := range at.version.Instances {
		if s.Activity(in, at.statement) != slicer.Quiet {
			return false
		}
		for callee := range Callees(s.Graph, in, at.statement) {
			if s.Has(depgraph.RunsOf(callee)) && len(charged[s.VersionOf(callee)]) > 0 {
				return false
			}
		}
	}
	return true
}

// Callees returns the instances that a statement of an instance may run.
func Callees(g *depgraph.Graph, in *pointsto.Instance, statement *outline.Unit) map[*pointsto.Instance]bool {
	callees := map[*pointsto.Instance]bool{}
	for _, call := range in.Calls {
		if inside(g.Owner(call.Instr), statement) {
			maps.Copy(callees, pointsto.Callees(call))
		}
	}
	return callees
}

// Measure has a charge take its time from a measurement. The charge is the i-th of a site.
func (p *Plan) Measure(at Site, i int, m *Measurement) {
	parts := []part{header, branches}
	if at.Inside {
		parts = []part{trip}
	}
	for _, part := range parts {
		charges := p.charges[site{at.Version, at.Statement, part}]
		if i < len(charges) {
			charges[i].Measured = m
			return
		}
		i -= len(charges)
	}
}

// A Measurement is what a profile says of a charge.
type Measurement struct {
	// Curve holds pairs of a working set in bytes and the nanoseconds of a trip.
	Curve [][2]float64
	// Ranks and Visits are the factors by which the time varies, and Region names their stream.
	Region        string
	Ranks, Visits []float64
}
