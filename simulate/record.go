package simulate

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

// A recorder writes a run's trace.
type recorder struct {
	// An interrupt may end the trace while a task is still running.
	mu          sync.Mutex
	file        *os.File
	writer      *trace.Writer
	foldedPolls map[SiteID]bool
	phases      []string
	stretches   []stretch   // of each rank; nil unless computation is traced
	links       *linkRecord // nil unless they are traced
}

func newRecorder(c Config, sites []Site) (*recorder, error) {
	file, err := os.Create(c.Trace)
	if err != nil {
		return nil, fmt.Errorf("cannot write the trace: %w", err)
	}
	writer, err := trace.NewWriter(file, trace.Header{
		Ranks: c.Ranks, Program: c.Program, Args: c.Args, Skeleton: c.Skeleton,
		Machine: c.Machine, Compute: string(c.Compute), Seed: c.Seed, Jitter: c.Jitter, Sites: sites, Source: c.Source.SeenFrom(c.Trace),
	})
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("cannot write the trace: %w", err)
	}
	r := &recorder{file: file, writer: writer, foldedPolls: map[SiteID]bool{}}
	if c.TraceCompute {
		r.stretches = make([]stretch, c.Ranks)
	}
	if c.TraceLinks {
		r.links = newLinkRecord(c)
	}
	return r, nil
}

// close ends the trace. It keeps the lock, so that a task that is still running stops at its next row.
func (r *recorder) close(footer trace.Footer) error {
	r.mu.Lock()
	footer.FoldedPolls, footer.Phases = slices.Sorted(maps.Keys(r.foldedPolls)), r.phases
	for rank := range r.stretches {
		r.writeStretch(rank)
	}
	if r.links != nil {
		r.links.complete(&footer)
	}
	if err := cmp.Or(r.writer.Close(footer), r.file.Close()); err != nil {
		return fmt.Errorf("cannot write the trace: %w", err)
	}
	return nil
}

// recordLastPolls adds the rows of the tasks that were polling when the run stopped.
func (e *engine) recordLastPolls() {
	for i := range e.ranks {
		for t := range e.ranks[i].tasks {
			t.recordPolls()
		}
	}
}

func (t *Task) knownSite() SiteID {
	if t.site < 0 || int(t.site) >= len(t.engine.sites) {
		return NoSite
	}
	return t.site
}

// newRow returns a row for t's call, in which nothing applies yet.
func (t *Task) newRow(start Time) trace.Row {
	return trace.Row{
		Rank: t.rank.ID(), Task: t.ID(), Op: t.call, Site: t.knownSite(), Start: start, End: t.clock,
		Comm: trace.None, Peer: trace.None, Tag: trace.None, Bytes: trace.None,
	}
}

func (t *Task) record(row trace.Row) int64 {
	e := t.engine
	e.recorder.mu.Lock()
	defer e.recorder.mu.Unlock()
	e.recorder.writeStretch(row.Rank)
	if e.recorder.links != nil && row.Op.IsCall() && row.Polls == 0 {
		e.recorder.links.charge(t, &row)
	}
	index := e.recorder.writer.Add(row)
	if e.recorder.writer.Err() != nil {
		e.stopped = true // A long run should not go on for a trace that is lost.
	}
	return index
}

// envelope returns a message's cells in a row. peer is a rank of g or a special value.
func (g *group) envelope(peer, tag, bytes int) trace.Match {
	return trace.Envelope(g.members, peer, tag, bytes)
}

// asked returns what r was called with.
func (r *Request) asked() trace.Match {
	bytes := trace.None
	if r.kind == sending {
		bytes = r.buffer.Size
	}
	return r.comm.group.envelope(int(r.key.Source), int(r.key.Tag), bytes)
}

// outcome is like asked, but shows what a finished receive or probe matched.
func (r *Request) outcome() trace.Match {
	if r.kind == sending || !r.timed {
		return r.asked()
	}
	return r.comm.group.envelope(r.status.Source, r.status.Tag, r.status.Bytes)
}

func (t *Task) messageRow(start Time, g *group, m trace.Match) trace.Row {
	row := t.newRow(start)
	row.Comm, row.Peer, row.Tag, row.Bytes = g.id, m.Peer, m.Tag, m.Bytes
	return row
}

func (t *Task) recordSend(start Time, c *Comm, to, tag int, data payload.Buffer) {
	t.record(t.messageRow(start, c.group, c.group.envelope(to, tag, data.Size)))
}

// recordRequest adds a row that shows r's message, or none if r is nil, and returns its index.
func (t *Task) recordRequest(start Time, r *Request) int64 {
	if r == nil {
		return t.record(t.newRow(start))
	}
	row := t.messageRow(start, r.comm.group, r.outcome())
	row.Request = r.row
	return t.record(row)
}

// resolveRow amends an Irecv's row now that it has matched.
func (r *Request) resolveRow() {
	owner := r.comm.owner
	recorder := owner.engine.recorder
	recorder.mu.Lock()
	defer recorder.mu.Unlock()
	recorder.writer.Resolve(owner.ID(), r.row-1, r.comm.group.envelope(r.status.Source, r.status.Tag, r.status.Bytes))
}

func (t *Task) recordWaitall(start Time, requests []*Request) {
	row := t.newRow(start)
	for _, r := range requests {
		if r != nil {
			row.Detail = trace.WaitallDetail(row.Detail, r.kind != sending, r.comm.group.id, r.outcome())
			awaited := t.newRow(t.clock)
			awaited.Op, awaited.Request = trace.Awaited, r.row
			t.record(awaited)
		}
	}
	t.record(row)
}

func (t *Task) recordCollective(m attendance, g *group, bytes int, detail uint64) {
	row := t.newRow(m.start)
	row.Comm, row.Bytes, row.Detail = g.id, int64(bytes), detail
	if m.terms.root != noRoot {
		row.Peer = g.worldRank(m.terms.root)
	}
	t.record(row)
}

// countPoll adds a failed poll to the row that recordPolls will write.
func (t *Task) countPoll(start Time, r *Request) {
	if t.spin.row == nil {
		row := t.messageRow(start, r.comm.group, r.asked())
		t.spin.row = &row
	} else if t.site != t.spin.row.Site {
		recorder := t.engine.recorder
		recorder.mu.Lock()
		recorder.foldedPolls[t.site] = true
		recorder.mu.Unlock()
	}
	t.spin.row.Polls++
}

func (t *Task) recordPolls() {
	if t.spin.row != nil {
		t.record(*t.spin.row)
		t.spin.row = nil
	}
}

// BeginPhase marks in the trace, if there is one, that t enters the named phase.
func (t *Task) BeginPhase(name string) {
	r := t.engine.recorder
	if r == nil {
		return
	}
	if !slices.Contains(r.phases, name) {
		r.phases = append(r.phases, name)
	}
	row := t.newRow(t.Clock())
	row.Op, row.Site, row.Tag = trace.Phase, NoSite, slices.Index(r.phases, name)
	t.record(row)
}
