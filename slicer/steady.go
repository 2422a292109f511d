package slicer

import (
	"go/ast"
	"slices"

	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/depgraph/summary"
)

// A tape holds the outcomes of one goroutine at one expression, in order. It can stand for the
// expression only if that is steady: if replaying it is right however the races turn out. What the
// skeleton does not replay is live, and follows this run's races, not the recorded run's. An
// expression is unsteady if:
//
//  1. A live race decides whether, or how often, it is evaluated.
//  2. It is in a goroutine that may have another number, or other work, than in the recorded run.
//  3. Its value depends on a poll, which decides how far the run has got by then.
//  4. Its value depends on a race, and a live race has a say in the MPI calls. The two would disagree.
//  5. Its value depends on a race, with no collective in between, and is used in the loop that runs that race.
//
// That leaves values such as a sum of results that came in any order. They are those of the recorded run.

// spread returns, for each node of the web, the races that may bear on it through data or control.
// It takes none through a node for which stops holds.
func (r *races) spread(w *web, origin func(depgraph.Node) race, stops func(depgraph.Node) bool) []race {
	// The graph has no edge for what is a criterion anyway: that a message is sent and received at all.
	// One more node stands for all that is sent.
	post := len(w.nodes)
	users := make([][]int, post+1)
	link := func(from depgraph.Node, to int) {
		if i, ok := w.index[from]; ok {
			users[i] = append(users[i], to)
		}
	}
	for _, external := range r.Graph.Points.Externals {
		if sends(external) {
			link(effectOf(external), post)
		}
	}
	found := make([]race, post+1)
	var pending []int
	for i, n := range w.nodes {
		if stops != nil && stops(n) {
			continue
		}
		for _, l := range w.needs[i] {
			if l.why != depgraph.SharesSource && l.why != depgraph.Declares {
				users[l.to] = append(users[l.to], i)
			}
		}
		if n.Kind == depgraph.Received {
			link(effectOf(n.External), i)
		}
		if n.Kind == depgraph.Received && isPointToPoint(n.External) || n.Kind == depgraph.Value && n.Instruction() != nil && callsAny(n, receives) {
			users[post] = append(users[post], i)
		}
		if found[i] = origin(n); found[i] != 0 {
			pending = append(pending, i)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, user := range users[pending[0]] {
			if more := found[pending[0]] &^ found[user]; more != 0 {
				found[user], pending = found[user]|more, append(pending, user)
			}
		}
	}
	return found
}

func effectOf(e *pointsto.External) depgraph.Node {
	n := depgraph.ExecutesOf(e.Call.Caller, e.Call.Instr)
	n.Kind = depgraph.Effect
	return n
}

func callsAny(n depgraph.Node, match func(*pointsto.External) bool) bool {
	call := n.In.Call(n.Instruction())
	return call != nil && slices.ContainsFunc(call.Externals, match)
}

// among returns the races that spread has found at any of the nodes.
func (w *web) among(found []race, nodes ...depgraph.Node) (all race) {
	for _, n := range nodes {
		if i, ok := w.index[n]; ok {
			all |= found[i]
		}
	}
	return all
}

// A verdict lists the expressions that a replaying slice must not take from a recording.
type verdict struct {
	unsteady map[ast.Expr]bool
	// used says that the slice does take one of them, and chancy that it has live chance.
	used, chancy bool
}

// judge applies the rules to the sites of the exact slice, whose web is w.
func (r *races) judge(w *web, sites []site, replaying *Slice) verdict {
	own, lw := replaying.findRaces(), replaying.newWeb()
	live := own.spread(lw, own.origin, nil)
	v := verdict{unsteady: map[ast.Expr]bool{}, chancy: slices.ContainsFunc(live, func(found race) bool { return found&byChance != 0 })}

	// Chance and input count only where they are live, since a recording is there to stand for them.
	origin := func(n depgraph.Node) race {
		if _, isLive := lw.index[n]; isLive {
			return r.origin(n)
		}
		return r.origin(n) & byTiming
	}
	racy := r.spread(w, origin, nil)
	direct := r.spread(w, origin, func(n depgraph.Node) bool { return n.Kind == depgraph.Received && !isPointToPoint(n.External) })
	renumbered, entangled, inRace := r.renumbered || lw.among(live, r.starts...) != 0, own.entangle(lw, live), own.usedInRaces(lw)

	for _, site := range sites {
		races, inGoroutine, contends := w.among(racy, site.values...), false, false
		for _, value := range site.values {
			inGoroutine, contends = inGoroutine || r.spawned[value.In], contends || r.contending[value.In]
		}
		v.unsteady[site.expr] = contends || inGoroutine && (renumbered || races != 0) || races&byPoll != 0 || races != 0 && entangled ||
			w.among(direct, site.values...)&(byArrival|byScheduling) != 0 && lw.marks(inRace, site.values)
	}
	for _, slot := range replaying.Replayed() {
		e := ast.Unparen(slot.Node.(ast.Expr))
		for _, host := range replaying.Graph.Hosts(slot.Func) {
			v.unsteady[e] = v.unsteady[e] || lw.among(live, depgraph.SourceOf(host, slot)) != 0
		}
		v.used = v.used || v.unsteady[e]
	}
	return v
}

// entangle reports whether a live race has a say in an MPI call, other than in how often it polls.
func (r *races) entangle(w *web, live []race) bool {
	return slices.ContainsFunc(r.Graph.Points.Externals, func(e *pointsto.External) bool {
		return e.Summary.Role == summary.Communicate && r.ofMessage(e) != byPoll && (r.contending[e.Call.Caller] || w.among(live, effectOf(e)) != 0)
	})
}
