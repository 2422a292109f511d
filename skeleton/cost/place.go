package cost

import (
	"slices"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
)

func (p *planner) estimate(in *pointsto.Instance, u *outline.Unit, banned map[string]bool, add func(*region)) *region {
	r := p.newRegion(in, u, banned)
	add(r)
	return r
}

// place estimates some work and charges for it in front of a statement.
func (p *planner) place(in *pointsto.Instance, at site, add func(*region)) outcome {
	at.version = p.slice.VersionOf(in)
	banned := map[string]bool{}
	for {
		r := p.estimate(in, at.statement, banned, add)
		charges := r.bill.charges()
		if r.delegates {
			charges = slices.DeleteFunc(charges, func(c Charge) bool { return c.Ops < negligibleOps && c.Bytes <= pointerBytes })
		}
		if len(charges) == 0 {
			return outcome{}
		}
		// Another instance of the same source may have settled this, for all of them.
		if earlier, ok := p.charges[at]; ok {
			o := outcomeOf(earlier)
			o.clashed = !o.guessed && !sameTrips(earlier, charges)
			return o
		}
		// A charge must at least be somewhere that the skeleton has.
		if !p.slice.Try(p.slice.IsWork, depgraph.Counts, depgraph.SourceOf(in, at.statement.Parent)) {
			return outcome{guessed: true}
		}
		if !r.sees("int") && r.banRisks(charges) { // a guarded count could not be written
			continue
		}
		if p.slice.Attempt(func() bool { return p.afford(in, charges, banned) }) {
			limit := p.slice.IsWork
			if !outcomeOf(charges).counted {
				limit = p.slice.IsNewValue // a guess is not worth computing anything for
			}
			reached := p.slice.TryEverywhere(limit, depgraph.Counts, in, func(in *pointsto.Instance) []depgraph.Node {
				return []depgraph.Node{depgraph.ReachedOf(in, at.statement)}
			})
			for i := range charges {
				charges[i].Guarded = r.mayPanic(charges[i].trips, reached)
				charges[i].trips.guess = charges[i].trips.guess || !reached
			}
			return p.record(at, charges)
		}
	}
}

// afford keeps what the trip counts read, and bans each path that would take real work.
func (p *planner) afford(in *pointsto.Instance, charges []Charge, banned map[string]bool) bool {
	affordable := true
	tried := map[string]bool{}
	for _, c := range charges {
		c.trips.visit(func(s *symbol) {
			if s.path == nil || tried[s.key] {
				return
			}
			tried[s.key] = true
			needs := func(in *pointsto.Instance) []depgraph.Node { return p.needs(in, s.path) }
			if !p.slice.TryEverywhere(p.slice.IsWork, depgraph.Counts, in, needs) {
				banned[s.key], affordable = true, false
			}
		})
	}
	return affordable
}

func (p *planner) record(at site, charges []Charge) outcome {
	if _, settled := p.charges[at]; !settled {
		p.charges[at] = charges
		p.slice.OnUndo(func() { delete(p.charges, at) })
	}
	return outcomeOf(charges)
}
