// Package calls reads a rank's rows as whole calls, each with the ends of messages that it starts and finishes.
package calls

import (
	"cmp"
	"maps"
	"slices"

	"github.com/goskel/skel/simulate/trace"
)

// An End is the send or the receive of a message.
type End struct {
	// ID is the index of the row that started it, and Site is that row's.
	ID       int64
	Site     trace.SiteID
	Receives bool
	// Blocking says that the call which starts it also finishes it.
	Blocking bool
	Task     int
	Peer     int
	Tag      int
	Comm     int64
	Bytes    int64
}

// A Channel holds the messages that are matched in the order in which their ends were started.
type Channel struct {
	Comm          int64
	From, To, Tag int32
}

// Channel returns that of an end which belongs to that rank.
func (e *End) Channel(rank int) Channel {
	if e.Receives {
		return Channel{e.Comm, int32(e.Peer), int32(rank), int32(e.Tag)}
	}
	return Channel{e.Comm, int32(rank), int32(e.Peer), int32(e.Tag)}
}

// A Call is an MPI call, a run of failed polls, a stretch of computation or the start of a phase.
// Its ends leave out those with no other rank: a null peer's, and a receive's that never matched.
type Call struct {
	trace.Row
	Starts, Finishes []End
}

// Probed returns the receive that a successful probe has shown to be possible.
func (c *Call) Probed() (End, bool) {
	return endOf(&c.Row, -1, true), (c.Op == trace.Probe || c.Op == trace.Iprobe || c.Op == trace.Mprobe) && c.Polls == 0 && c.Peer >= 0
}

// A Reader gives one rank's calls in the order in which they returned.
type Reader struct {
	cursor  *trace.Cursor
	infers  bool // which requests a call finishes
	index   int64
	call    Call
	pending map[int64]End
	// On real MPI, another task's rows may come between those of one call.
	halves  []half
	awaited []End
}

// A half is the first row of a Sendrecv.
type half struct {
	row   trace.Row
	index int64
}

// NewReader returns one that stands in front of a rank's first call.
func NewReader(t *trace.Reader, rank int) *Reader {
	return &Reader{cursor: t.Cursor(rank), infers: t.Version == 1, index: -1}
}

// Err returns the error that ended the calls, if one did.
func (r *Reader) Err() error { return r.cursor.Err() }

// Next returns nil at the end. The call is overwritten by the next.
func (r *Reader) Next() *Call {
	c := &r.call
	c.Starts, c.Finishes = c.Starts[:0], c.Finishes[:0]
	for r.cursor.Next(&c.Row) {
		if r.index++; c.Polls > 0 || r.complete(c) {
			return c
		}
	}
	return nil
}

// complete fills in the ends of the row that was just read, and reports whether that ends a call.
func (r *Reader) complete(c *Call) bool {
	switch c.Op {
	case trace.Send, trace.Recv:
		c.addBlocking(endOf(&c.Row, r.index, c.Op == trace.Recv))
	case trace.Isend, trace.Irecv:
		if end := endOf(&c.Row, r.index, c.Op == trace.Irecv); end.hasPeer() {
			if r.pending == nil {
				r.pending = map[int64]End{}
			}
			r.pending[end.ID], c.Starts = end, append(c.Starts, end)
		}
	case trace.Sendrecv:
		i := slices.IndexFunc(r.halves, func(h half) bool { return h.row.Task == c.Task })
		if i < 0 {
			r.halves = append(r.halves, half{c.Row, r.index})
			return false
		}
		send := &r.halves[i].row
		c.addBlocking(endOf(send, r.halves[i].index, false))
		c.addBlocking(endOf(&c.Row, r.index, true))
		c.Delay, c.Hotspot = c.Delay.Add(send.Delay), cmp.Or(c.Hotspot, send.Hotspot)
		r.halves = slices.Delete(r.halves, i, i+1)
	case trace.Awaited:
		r.awaited = r.finish(r.awaited, c.Request-1, c.Task)
		return false
	case trace.Waitall:
		r.awaited = slices.DeleteFunc(r.awaited, func(end End) bool {
			if end.Task == c.Task {
				c.Finishes = append(c.Finishes, end)
			}
			return end.Task == c.Task
		})
		if r.infers {
			r.inferAll(c)
		}
	case trace.Wait, trace.Waitany, trace.Test:
		if r.infers {
			c.Request = r.inferOne(c) + 1
		}
		c.Finishes = r.finish(c.Finishes, c.Request-1, c.Task)
	}
	return true
}

func endOf(row *trace.Row, index int64, receives bool) End {
	return End{ID: index, Site: row.Site, Receives: receives, Task: row.Task, Peer: row.Peer, Tag: row.Tag, Comm: row.Comm, Bytes: row.Bytes}
}

func (e *End) hasPeer() bool { return e.Peer >= 0 && e.Bytes >= 0 }

func (c *Call) addBlocking(end End) {
	if end.Blocking = true; end.hasPeer() {
		c.Starts, c.Finishes = append(c.Starts, end), append(c.Finishes, end)
	}
}

// finish appends the pending end with that ID, if there is one, as finished by a task.
func (r *Reader) finish(ends []End, id int64, task int) []End {
	end, pending := r.pending[id]
	if !pending {
		return ends
	}
	delete(r.pending, id)
	end.Task = task
	return append(ends, end)
}

// inferOne serves traces of version 1. A wait is taken to be for the oldest request with its envelope.
func (r *Reader) inferOne(c *Call) int64 {
	oldest := int64(-1)
	for id, end := range r.pending {
		if end.Comm == c.Comm && end.Peer == c.Peer && end.Tag == c.Tag && end.Bytes == c.Bytes && (oldest < 0 || id < oldest) {
			oldest = id
		}
	}
	return oldest
}

// inferAll serves traces of version 1. A Waitall is taken to be for all of its task's requests.
func (r *Reader) inferAll(c *Call) {
	for _, id := range slices.Sorted(maps.Keys(r.pending)) {
		if r.pending[id].Task == c.Task {
			c.Finishes = r.finish(c.Finishes, id, c.Task)
		}
	}
}
