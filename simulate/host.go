package simulate

import (
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// A hostModel is what a message costs at its two ends.
type hostModel struct {
	overhead   Time
	psPerByte  float64
	eagerLimit int64
	gap        Time // the least time between two of a rank's messages
}

func newHostModel(m machine.MPI) hostModel {
	h := hostModel{overhead: m.Overhead, psPerByte: m.OverheadPerByte, eagerLimit: m.EagerLimit}
	if m.InjectionRate > 0 {
		h.gap = vtime.FromSeconds(1 / m.InjectionRate)
	}
	return h
}

// payOverhead charges the host's time for one end of a message.
func (t *Task) payOverhead(bytes int) {
	h := &t.engine.host
	overhead := h.overhead
	if h.psPerByte > 0 {
		overhead = overhead.Add(vtime.FromPicoseconds(float64(bytes) * h.psPerByte))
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
