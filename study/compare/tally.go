package compare

import (
	"cmp"
	"fmt"

	"github.com/goskel/skel/simulate/trace"
)

// An origin is an op at a line. It has no line where sites do not count.
type origin struct {
	file string
	line int
	op   trace.Op
}

func (o origin) compare(other origin) int {
	return cmp.Or(cmp.Compare(o.file, other.file), cmp.Compare(o.line, other.line), cmp.Compare(o.op, other.op))
}

func (o origin) String() string {
	if o.file == "" {
		return o.op.String()
	}
	return fmt.Sprintf("%s:%d %v", o.file, o.line, o.op)
}

// A tally counts some of one rank's calls, in each run.
type tally struct{ calls, bytes [2]int64 }

func (t tally) with(side int, call Call) tally {
	t.calls[side]++
	if movesData(call.Op) {
		t.bytes[side] += max(call.Bytes, 0)
	}
	return t
}

// movesData is false for the ops that only show the size of another call's message.
func movesData(op trace.Op) bool {
	switch op {
	case trace.Send, trace.Isend, trace.Recv, trace.Irecv, trace.Sendrecv:
		return true
	}
	return op.IsCollective()
}

// rankTallies are all that one rank communicated.
type rankTallies struct {
	byOrigin   map[origin]tally
	byReceiver map[int]tally
}

// count leaves out failed polls, whose number says how long a rank waited and not what it communicated.
func (c *comparison) count(rank int) (rankTallies, error) {
	counted := rankTallies{map[origin]tally{}, map[int]tally{}}
	for side := range c.traces {
		midSendrecv := false // A Sendrecv is two rows in a row: its send, then its receive.
		for call, err := range c.calls(side, rank) {
			if err != nil {
				return rankTallies{}, err
			}
			if !call.Op.Communicates() || call.Polls > 0 {
				continue
			}
			id := c.identity(call)
			o := origin{id.file, id.line, call.Op}
			counted.byOrigin[o] = counted.byOrigin[o].with(side, call)
			midSendrecv = call.Op == trace.Sendrecv && !midSendrecv
			if (call.Op == trace.Send || call.Op == trace.Isend || midSendrecv) && call.Peer >= 0 {
				counted.byReceiver[call.Peer] = counted.byReceiver[call.Peer].with(side, call)
			}
		}
	}
	return counted, nil
}
