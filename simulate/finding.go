package simulate

import (
	"fmt"
	"strings"

	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/vtime"
)

// FindingKind classifies a Finding.
type FindingKind string

// The ways in which a run fails.
const (
	Deadlock             FindingKind = "deadlock"
	EndlessPolling       FindingKind = "endless polling"
	MismatchedCollective FindingKind = "mismatched collective"
	MismatchedType       FindingKind = "mismatched type"
	Truncation           FindingKind = "truncation"
	BadArgument          FindingKind = "bad argument"
	Misuse               FindingKind = "misuse"
	Abort                FindingKind = "abort"
	NonZeroExit          FindingKind = "exit"
	Panic                FindingKind = "panic"
	Failure              FindingKind = "failure" // from Task.Fail
	Crash                FindingKind = "crash"   // of the whole process; the launcher reports it
	TimeLimit            FindingKind = "time limit"
	TimeOverflow         FindingKind = "time overflow"
)

// A Finding is a fault of the program that stopped its run.
type Finding struct {
	Kind FindingKind `json:"kind"`
	// Rank and Site say where. In a finding about many ranks they are the first one's.
	Rank int  `json:"rank"`
	Site Site `json:"site"`
	// Text is the whole report, ready to print, without a final newline.
	Text string `json:"text"`
}

// Error returns f.Text.
func (f *Finding) Error() string { return f.Text }

// fail stops the run at t's site. It does not return. The other tasks first
// catch up, so that the earliest failure is the one reported, and output from
// before it is not lost.
func (t *Task) fail(kind FindingKind, format string, args ...any) {
	e := t.engine
	f := e.newFinding(kind, t.rank, e.site(t.site), fmt.Sprintf(format, args...))
	if t.yield == nil { // A timer's stand-in cannot be suspended, so unwind it.
		e.report(f)
		panic(f)
	}
	t.giveWay()
	e.report(f)
	t.abandon()
}

// report stops the run. Only the first finding counts.
func (e *engine) report(f *Finding) {
	if !e.stopped {
		e.finding, e.stopped = f, true
	}
}

func (e *engine) newFinding(kind FindingKind, r *Rank, site Site, message string) *Finding {
	text := fmt.Sprintf("rank %d: %s", r.id, message)
	if site.File != "" {
		text = site.String() + ": " + text
	}
	if source := strings.TrimSpace(site.Text); source != "" {
		text += "\n\t" + source
	}
	if site.SkeletonFile != "" {
		text += fmt.Sprintf("\n\t(%s:%d in the skeleton)", site.SkeletonFile, site.SkeletonLine)
	}
	return &Finding{Kind: kind, Rank: r.ID(), Site: site, Text: text}
}

// reportTimeLimit reports that the next event, from that rank and site if known, is too late.
func (e *engine) reportTimeLimit(r *Rank, site SiteID) {
	if e.limit == vtime.Horizon && e.endlessAtHorizon() {
		e.reportEndlessPolling()
		return
	}
	e.now = e.limit
	if e.limit < vtime.Horizon {
		e.reportWaits(TimeLimit, fmt.Sprintf("time limit: the run has not ended after %v of simulated time", e.limit))
		return
	}
	const overflow = "simulated time overflows: it would pass the limit of 100 days; use a smaller problem or a faster machine"
	if r == nil {
		e.reportWaits(TimeOverflow, overflow)
		return
	}
	e.report(e.newFinding(TimeOverflow, r, e.site(site), overflow))
}

func (e *engine) site(id SiteID) Site {
	if id < 0 || int(id) >= len(e.sites) {
		return Site{}
	}
	return e.sites[id]
}

// at returns " at file:line", or "" if the place is not known.
func (e *engine) at(id SiteID) string {
	if site := e.site(id); site.File != "" {
		return " at " + describePlace(site)
	}
	return ""
}

func describePlace(site Site) string {
	if site.SkeletonFile == "" {
		return site.String()
	}
	return fmt.Sprintf("%v (%s:%d in the skeleton)", site, site.SkeletonFile, site.SkeletonLine)
}

func describeBuffer(b payload.Buffer) string {
	if b.Type == payload.Byte {
		return fmt.Sprintf("%d bytes", b.Size)
	}
	return fmt.Sprintf("%d %v (%d bytes)", b.Len(), b.Type, b.Size)
}

// describeRanks abbreviates sorted ranks, as in "ranks 0-3, 8".
func describeRanks(ranks []int) string {
	if len(ranks) == 1 {
		return fmt.Sprint("rank ", ranks[0])
	}
	const mostRuns = 6
	var runs []string
	for first := 0; first < len(ranks); {
		if len(runs) == mostRuns {
			runs = append(runs, fmt.Sprintf("... (%d in all)", len(ranks)))
			break
		}
		last := first
		for last+1 < len(ranks) && ranks[last+1] == ranks[last]+1 {
			last++
		}
		if last == first {
			runs = append(runs, fmt.Sprint(ranks[first]))
		} else {
			runs = append(runs, fmt.Sprintf("%d-%d", ranks[first], ranks[last]))
		}
		first = last + 1
	}
	return "ranks " + strings.Join(runs, ", ")
}
