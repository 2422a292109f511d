//go:build !skelmpi

package skel

import (
	"math"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/roofline"
)

// overflow charges for the batch and for the visit that did not fit. If that was short, it opens another batch.
// A batch is always the running task's, since the simulator takes it before any other runs.
func (t *Tally) overflow(trips int) {
	if trips < 0 {
		return
	}
	task := simulate.Current()
	if task == nil || !task.Charges() {
		t.room = math.MaxInt
		return
	}
	task.SetSite(t.Site)
	w := t.work(trips, trips, t.Each.Data)
	if t.size > 0 {
		task.ComputeDeferred()
	}
	if next, ok := t.batchAfter(trips, task.Compute(w), simulate.LongestRunAhead); ok && task.Defer(t) {
		t.batch = next
	}
}

// Take closes the batch, and returns its work.
func (t *Tally) Take() (roofline.Work, simulate.SiteID) { return t.take(), t.Site }

// AddOver is AddVisit for a call whose Cost has Data that is not constant.
func (t *Tally) AddOver(trips, data int) {
	t.Each.Data = data
	t.AddVisit(trips)
}
