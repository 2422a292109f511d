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

	bySize                          bool // whether size bears on the overhead at all
	overheadFactors, perByteFactors machine.Pieces[float64]
}

func newHostModel(m machine.MPI) hostModel {
	h := hostModel{
		overhead: m.Overhead, psPerByte: m.OverheadPerByte, eagerLimit: m.EagerLimit,
		bySize:          m.OverheadPerByte > 0 || len(m.OverheadFactors) > 0,
		overheadFactors: m.OverheadFactors, perByteFactors: m.PerByteFactors,
	}
	if m.InjectionRate > 0 {
		h.gap = vtime.FromSeconds(1 / m.InjectionRate)
	}
	return h
}

func (h *hostModel) overheadOf(bytes int) Time {
	fixed := vtime.FromPicoseconds(float64(h.overhead) * h.overheadFactors.At(bytes, 1))
	return fixed.Add(vtime.FromPicoseconds(float64(bytes) * h.psPerByte * h.perByteFactors.At(bytes, 1)))
}

// payOverhead charges the host's time for one end of a message.
func (t *Task) payOverhead(bytes int) {
	h := &t.engine.host
	overhead := h.overhead
	if h.bySize {
		overhead = h.overheadOf(bytes)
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
