package diagnose

import (
	"fmt"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/vtime"
	"github.com/goskel/skel/study/internal/calls"
	"github.com/goskel/skel/study/internal/wording"
)

const (
	// smallMessage is the most bytes that cost much less to move than to send.
	smallMessage = 1024
	// shortestBurst is the mean length from which runs of small messages are worth a word.
	shortestBurst = 4
)

// A burst is a rank's present runs of small messages, one for each of a few peers. They end at a
// collective, and where the rank has received something and then computed, as from one step to the next.
type burst struct {
	peers    [8]int32
	count    int
	received bool
	// spent is the time since the last small message.
	spent [Transfer + 1]vtime.Time
}

// bursts sums up the runs of one line.
type bursts struct {
	small, following, bytes int64
	// answered counts the messages that followed a receive.
	answered int64
}

// add reports whether a send continues a run.
func (b *burst) add(send *calls.End, totals *bursts) (follows bool) {
	if send.Bytes > smallMessage {
		return false
	}
	if b.received && 2*b.spent[Compute] > b.spent[Transfer] {
		b.count = 0
	}
	for _, peer := range b.peers[:b.count] {
		follows = follows || peer == int32(send.Peer)
	}
	totals.small, totals.bytes = totals.small+1, totals.bytes+send.Bytes
	switch {
	case follows && b.received:
		totals.following, totals.answered = totals.following+1, totals.answered+1
	case follows:
		totals.following++
	case b.count < len(b.peers):
		b.peers[b.count], b.count = int32(send.Peer), b.count+1
	}
	b.received, b.spent = false, [Transfer + 1]vtime.Time{}
	return follows
}

func (r *replay) burstAdvice() (advice []finding) {
	for _, line := range sortedKeys(r.flows) {
		f := r.flows[line]
		b := f.bursts
		runs := max(b.small-b.following, 1)
		if b.small < shortestBurst*runs {
			continue
		}
		text := fmt.Sprintf("It sends %s of about %s, in runs of about %d to one peer.",
			wording.Count(b.small, "message"), simulate.DescribeBytes(float64(b.bytes)/float64(b.small)), b.small/runs)
		remedy := "Pack each run into one message."
		if 2*b.answered > b.following {
			remedy = "If they do not depend on what is received between them, pack each run into one message."
		}
		// The bytes would still have to move.
		moving := float64(b.bytes) / float64(b.small) / r.trace.Header.Machine.Network.Bandwidth
		saving := r.criticalTime(f, func(s *stop) int64 { return s.following })
		if each := r.trace.Header.Machine.MPI.Overhead.Seconds(); !r.real && 2*b.answered <= b.following {
			saving *= each / max(each+moving, vtime.Picosecond.Seconds())
		}
		advice = append(advice, finding{Finding: Finding{Fault: TinyMessages, Seconds: saving, Text: text, Advice: remedy}, line: line, covers: sortedKeys(f.stops)})
	}
	return advice
}
