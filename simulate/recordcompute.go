package simulate

import (
	"slices"

	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
)

// A stretch is a rank's computation since its last row. A kept loop may charge millions of times
// between two calls, so the trace gets one row for each task and site, laid end to end.
type stretch struct {
	start, end Time
	shares     []share
}

type share struct {
	task   int
	site   SiteID
	length Time
}

// longestPause is the most that may lie between two charges of one stretch, as for clock reads.
const longestPause = vtime.Microsecond

// recordCompute notes that t has computed from start until now.
func (t *Task) recordCompute(start Time) {
	r := t.engine.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	s, site := &r.stretches[t.rank.id], t.knownSite()
	if start > s.end+longestPause && !t.spin.onMPI {
		r.writeStretch(t.rank.ID())
	}
	if len(s.shares) == 0 {
		s.start = start
	}
	i := slices.IndexFunc(s.shares, func(other share) bool { return other.site == site && other.task == t.ID() })
	if i < 0 {
		const mostShares = 64 // Goroutines may come and go by the thousand.
		if len(s.shares) == mostShares {
			r.writeStretch(t.rank.ID())
			s.start = start
		}
		i, s.shares = len(s.shares), append(s.shares, share{task: t.ID(), site: site})
	}
	s.shares[i].length += t.clock - start
	s.end = t.clock
}

func (r *recorder) writeStretch(rank int) {
	if r.stretches == nil {
		return
	}
	s := &r.stretches[rank]
	for _, share := range s.shares {
		r.writer.Add(trace.Row{
			Rank: rank, Task: share.task, Op: trace.Compute, Site: share.site, Start: s.start, End: s.start + share.length,
			Comm: trace.None, Peer: trace.None, Tag: trace.None, Bytes: trace.None,
		})
		s.start += share.length
	}
	s.shares = s.shares[:0]
}
