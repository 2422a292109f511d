package network

import (
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// LogGP is the model without contention: a transfer takes its path's latency,
// plus its size over the path's bandwidth, whatever else is under way.
type LogGP struct{ topology Topology }

// New returns the model that m asks for, for a run of that many ranks.
func New(m machine.Machine, ranks int) Model { return &LogGP{newStar(m, ranks)} }

// Latency implements Model.
func (l *LogGP) Latency(from, to int) vtime.Time { return l.topology.Path(from, to).Latency }

// Transfer implements Model. The arrival is always known.
func (l *LogGP) Transfer(from, to, bytes int, start vtime.Time, _ Receiver) (vtime.Time, bool) {
	path := l.topology.Path(from, to)
	return start.Add(path.Latency).Add(vtime.FromPicoseconds(float64(bytes) * path.PicosecondsPerByte)), true
}

// Next implements Model. LogGP has no events.
func (l *LogGP) Next() vtime.Time { return vtime.Never }

// Advance implements Model.
func (l *LogGP) Advance(vtime.Time) {}
