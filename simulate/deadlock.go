package simulate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Limits on the length of a report of who waits for whom.
const (
	mostWaitGroups = 12
	mostPairs      = 4
	mostCycleRanks = 8
)

// noPeer is the peer of a wait that is not for one rank.
const noPeer = -1

func (e *engine) reportDeadlock() {
	e.reportWaits(Deadlock, "deadlock: every rank that has not ended is waiting, and nothing is on its way")
}

func (e *engine) reportEndlessPolling() {
	e.reportWaits(EndlessPolling, "endless polling: every rank that has not ended is blocked or in a loop that only waits, and nothing is on its way")
}

// A wait is what one task is doing. Equal waits are reported together.
type wait struct {
	site       SiteID
	what       string
	relation   string // "from" or "to" when it is for one rank
	offWorld   bool   // it is for a message on another communicator than the world
	goroutine  bool
	collective collectiveID
}

// A collectiveID names one collective call on a group.
type collectiveID struct {
	group  *group
	number int64
}

// A waitGroup is the ranks that share a wait, each with its peer and tag.
type waitGroup struct {
	wait
	ranks, peers, tags []int
	comm               *group // nil unless all wait on the same one
}

// A waitGraph is who waits for whom.
type waitGraph struct {
	engine *engine
	groups []*waitGroup
	byWait map[wait]*waitGroup
	absent map[collectiveID][]int
	next   map[int]int // for each waiting rank, one that it waits for
}

// reportWaits stops the run with a headline and what every task is doing.
func (e *engine) reportWaits(kind FindingKind, headline string) {
	e.report(e.describeWaits(kind, headline))
}

func (e *engine) describeWaits(kind FindingKind, headline string) *Finding {
	graph := waitGraph{engine: e, byWait: map[wait]*waitGroup{}, absent: map[collectiveID][]int{}, next: map[int]int{}}
	var ended []int
	for i := range e.ranks {
		if e.ranks[i].ended {
			ended = append(ended, i)
		}
		for t := range e.ranks[i].tasks {
			graph.add(t)
		}
	}
	// When time runs out, a rank may be waiting only for data that is on its way.
	stuck := kind == Deadlock || kind == EndlessPolling
	lines := []string{headline}
	for i, g := range graph.groups {
		if i == mostWaitGroups {
			lines = append(lines, fmt.Sprintf("  and %d more kinds of wait", len(graph.groups)-i))
			break
		}
		lines = append(lines, graph.describe(g)...)
		if stuck && g.relation == "to" {
			limit, _ := e.config.Machine.Get("mpi.eager_limit")
			lines = append(lines, "      a send of more than mpi.eager_limit ("+limit+") waits for its receive")
		}
	}
	if len(ended) > 0 {
		lines = append(lines, "  already ended: "+describeRanks(ended))
	}
	if cycle := graph.cycle(); cycle != nil && stuck {
		lines = append(lines, "  cycle: "+describeCycle(cycle))
	}
	f := &Finding{Kind: kind, Text: strings.Join(lines, "\n")}
	if len(graph.groups) > 0 {
		f.Rank, f.Site = graph.groups[0].ranks[0], e.site(graph.groups[0].site)
	}
	return f
}

func (graph *waitGraph) add(t *Task) {
	w := wait{site: t.site, what: "running", goroutine: t.id != 0}
	var r *Request
	switch {
	case t.state == parked:
		w.what = "blocked in " + t.reason
	case t.state == blocked:
		w.what, r = "blocked in "+t.call.String(), t.awaited
		if i := slices.IndexFunc(t.awaitedOf, func(r *Request) bool { return r != nil && !r.waited }); i >= 0 {
			r = t.awaitedOf[i]
		}
	case t.spin.onMPI:
		w.site, w.what, r = t.spin.site, "polling with "+t.call.String(), t.spin.target
	case t.endless():
		if w.what = "looping on " + cmp.Or(t.reason, "the clock"); t.endlessLoop().site != NoSite {
			w.site = t.endlessLoop().site
		}
	case t.asleep:
		w.what = "pausing for " + t.reason
	}
	peer, tag := noPeer, 0
	var comm *group
	if r != nil {
		peer, tag = graph.explain(&w, r)
		comm = r.comm.group
	}

	rank := t.rank.ID()
	if _, known := graph.next[rank]; !known && peer != noPeer && !graph.engine.ranks[peer].ended {
		graph.next[rank] = peer
	}
	g := graph.byWait[w]
	if g == nil {
		g = &waitGroup{wait: w, comm: comm}
		graph.byWait[w], graph.groups = g, append(graph.groups, g)
	} else if g.comm != comm {
		g.comm = nil
	}
	if len(g.ranks) == 0 || g.ranks[len(g.ranks)-1] != rank {
		g.ranks, g.peers, g.tags = append(g.ranks, rank), append(g.peers, peer), append(g.tags, tag)
	}
}

// explain adds to w what request r is for, and returns the world rank and tag that it needs.
func (graph *waitGraph) explain(w *wait, r *Request) (peer, tag int) {
	g, peer := r.comm.group, noPeer
	if isCollective(r.key.Context) {
		w.collective = collectiveID{g, g.entered[r.comm.rank] - 1}
		absent, ok := graph.absent[w.collective]
		if !ok {
			absent = g.absent(w.collective.number)
			graph.absent[w.collective] = absent
		}
		if len(absent) > 0 {
			peer = absent[0]
		}
		return peer, 0
	}
	if r.site != w.site && r.kind == sending {
		w.what += " for the isend" + graph.engine.at(r.site)
	} else if r.site != w.site {
		w.what += " for the irecv" + graph.engine.at(r.site)
	}
	if w.relation = "from"; r.kind == sending {
		w.relation = "to"
	}
	w.offWorld = g.id != 0
	if r.key.Source >= 0 {
		peer = g.worldRank(int(r.key.Source))
	}
	return peer, int(r.key.Tag)
}

func (graph *waitGraph) describe(g *waitGroup) []string {
	e := graph.engine
	line := "  " + describeRanks(g.ranks)
	if g.goroutine {
		line += " (a goroutine)"
	}
	line += ": " + g.what
	if id := g.collective; id.group != nil {
		line += " on " + id.group.String()
		if absent := graph.absent[id]; len(absent) > 0 {
			line += ", waiting for " + describeRanks(absent)
		}
	} else if g.relation != "" {
		line += fmt.Sprintf(" %s %s, %s", g.relation, describePeers(g.ranks, g.peers, len(e.ranks)), describeTags(g.tags))
		if g.offWorld && g.comm != nil {
			line += ", on " + g.comm.String()
		} else if g.offWorld {
			line += ", on various communicators"
		}
	}
	lines := []string{line}
	if site := e.site(g.site); site.File != "" {
		lines = append(lines, strings.TrimSuffix("      "+describePlace(site)+": "+strings.TrimSpace(site.Text), ": "))
	}
	return lines
}

func allEqual(values []int) bool { return slices.Min(values) == slices.Max(values) }

// describePeers says whom each of the ranks waits for: by a rule if there is one.
func describePeers(ranks, peers []int, size int) string {
	name := func(peer int) string {
		if peer == noPeer {
			return "any rank"
		}
		return fmt.Sprint("rank ", peer)
	}
	if allEqual(peers) {
		return name(peers[0])
	}
	steps := make([]int, len(ranks))
	for i := range steps {
		steps[i] = (peers[i] - ranks[i] + size) % size
	}
	if step := steps[0]; len(ranks) > 2 && allEqual(steps) && !slices.Contains(peers, noPeer) {
		if step == 0 {
			return "itself"
		}
		if step > size/2 {
			step -= size
		}
		return fmt.Sprintf("rank%+d (mod %d)", step, size)
	}
	var pairs []string
	for i := range min(len(ranks), mostPairs) {
		pairs = append(pairs, fmt.Sprintf("%s (for %d)", name(peers[i]), ranks[i]))
	}
	if len(ranks) > mostPairs {
		pairs = append(pairs, "...")
	}
	return strings.Join(pairs, ", ")
}

func describeTags(tags []int) string {
	switch {
	case !allEqual(tags):
		return "various tags"
	case tags[0] == AnyTag:
		return "any tag"
	}
	return fmt.Sprint("tag ", tags[0])
}

// cycle returns ranks that each wait for the next, and the last for the first; or nil.
func (graph *waitGraph) cycle() []int {
	visitedFrom := make([]int32, len(graph.engine.ranks)) // the start of the walk that got there, plus 1
	for start := range visitedFrom {
		var path []int
		rank, waiting := start, true
		for waiting && visitedFrom[rank] == 0 {
			visitedFrom[rank], path = int32(start+1), append(path, rank)
			rank, waiting = graph.next[rank]
		}
		if waiting && visitedFrom[rank] == int32(start+1) {
			return path[slices.Index(path, rank):]
		}
	}
	return nil
}

func describeCycle(cycle []int) string {
	var names []string
	for _, rank := range cycle[:min(len(cycle), mostCycleRanks)] {
		names = append(names, fmt.Sprint(rank))
	}
	if len(cycle) > mostCycleRanks {
		names = append(names, fmt.Sprintf("... (%d ranks)", len(cycle)))
	}
	return "rank " + strings.Join(append(names, names[0]), " -> ")
}
