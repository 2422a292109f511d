package simulate

import (
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// A hostModel is what a message costs at its two ends.
type hostModel struct {
	overhead   Time
	eagerLimit int64
	gap        Time // the least time between two of a rank's messages
	bySize     bool // whether size bears on the overhead at all
}

func newHostModel(m machine.MPI) hostModel {
	h := hostModel{overhead: m.Overhead, eagerLimit: m.EagerLimit, bySize: m.OverheadPerByte > 0 || len(m.OverheadFactors) > 0}
	if m.InjectionRate > 0 {
		h.gap = vtime.FromSeconds(1 / m.InjectionRate)
	}
	return h
}

// payOverhead charges the host's time for one end of a message.
func (t *Task) payOverhead(bytes int) {
	h := &t.engine.host
	overhead := h.overhead
	if h.bySize {
		overhead = t.engine.config.Machine.MPI.OverheadOf(bytes)
	}
	t.clock = t.clock.Add(overhead)
	t.rank.usage.transfer = t.rank.usage.transfer.Add(overhead)
}

// inject returns when a message that is ready now leaves. The sender does not wait for that.
func (t *Task) inject() Time {
	box := &t.rank.mailbox
	at := max(t.clock, box.nextInjection)
	box.nextInjection = at.Add(t.engine.host.gap)
	return at
}
