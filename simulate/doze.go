package simulate

import (
	"github.com/goskel/skel/simulate/roofline"
	"github.com/goskel/skel/simulate/vtime"
)

// A doze stands for the trips of a task that waits at the head of a loop, while they would all be alike.
// As an event, it is the time from which they might differ of themselves.
type doze struct {
	task   *Task
	period Time
	// syncedAt is the engine's time when the doze began. The task's clock may have been ahead of it.
	syncedAt    Time
	uses, holds bool // see cycle.contention
	order       eventOrder
	skipped     int64 // periods
	cycle       *cycle
	index       int // among the rank's dozers
}

// fewestPeriods is how many must lie ahead for a doze to pay.
const fewestPeriods = 4

// skipTrips dozes through the repetitions of the trips since c's anchor, and reports whether there were any.
func (t *Task) skipTrips(c *cycle, period Time, now comparison) bool {
	e, w, d := t.engine, t.watch, &t.watch.doze
	var pacer *Timer
	if w.pacer != c.anchor.pacer && w.pacer.dueAt() != vtime.Never {
		pacer, period = w.pacer, max(w.pacer.at-c.anchor.pacerAt, 1)
	}
	periods := min(now.periods, int64(c.validFor/period))
	if periods < fewestPeriods {
		return false
	}
	*d = doze{task: t, period: period, syncedAt: e.now, cycle: c}
	d.uses, d.holds = c.contention(t)
	left := int64(max(vtime.Horizon-t.clock, 0) / period)
	if !d.holds && w.awaited == c.anchor.awaited {
		w.briefUntil, w.briefIn = t.clock+Time(min(periods-1, left))*period, t.rank.watchers.epochs
	}
	if periods <= left || now.bounded {
		d.order = e.nextOrder(messageEvent, t.rank)
		e.events.push(event{t.clock.Add(Time(min(periods, left+1)) * period), d.order, d})
	}
	resumePacer := pacer.suspend()
	d.enlist(1)
	t.setAsleep(t.measured || w.computed == c.anchor.computed)
	t.suspend()
	t.setAsleep(false)
	resumePacer(Time(d.skipped) * period)
	t.restartMeasure()
	return d.skipped > 0
}

// enlist adds d to the rank's dozers, or with a count of -1 removes it.
func (d *doze) enlist(count int) {
	w := d.task.rank.watchers
	if last := len(w.dozers) - 1; count > 0 {
		d.index, w.dozers = last+1, append(w.dozers, d)
	} else {
		w.dozers[last].index = d.index
		w.dozers[d.index], w.dozers = w.dozers[last], w.dozers[:last]
	}
	if d.uses {
		w.using += count
	}
	if d.holds {
		w.holding += count
	}
	d.task.engine.stall.dozers += count
}

// rouse has the rank's dozers run their last trips up to the engine's time, and reports whether
// there are any. Those trips lie in the past, and must come before whatever is about to change.
func (r *Rank) rouse() bool {
	w := r.watchers
	some := len(w.dozers) > 0
	for len(w.dozers) > 0 {
		w.dozers[0].happen()
	}
	return some
}

// happen ends the doze. It skips whole periods, but leaves more than one before the engine's time. In that
// one the task sets its variables, and takes its place among the events, as it would have without the doze.
func (d *doze) happen() {
	t := d.task
	e, w := t.engine, t.rank.watchers
	d.enlist(-1)
	w.rousedAt = max(w.rousedAt, e.now)
	d.order, d.skipped = 0, max(int64((e.now-1-t.clock)/d.period)-1, 0)
	t.repeat(d.cycle, d.skipped, d.period)
	t.resumeAt(d.syncedAt+Time(d.skipped)*d.period, e.nextOrder(messageEvent, &e.ranks[0]))
}

// repeat adds to t's clock and accounts what the trips since c's anchor did, that many times.
func (t *Task) repeat(c *cycle, times int64, period Time) {
	w, a, start := t.watch, &c.anchor, t.clock
	// Measured trips may have taken longer than the period.
	scale := float64(times) * float64(period) / float64(t.clock-a.clock)
	t.clock += Time(times) * period
	for i := range c.counters[:c.counted] {
		c.counters[i].skipped = uint64(times * c.counters[i].step)
	}
	for i, before := range a.accumulators {
		w.accumulators[i].add(uint64(times) * (w.accumulators[i].added - before.added))
	}
	if row := t.spin.row; row != nil && row.Polls > a.polls {
		row.Polls += times * (row.Polls - a.polls)
		row.End += Time(times) * period
	}

	computed := Time(0)
	if !t.measured || t.works(c, period, start) {
		for basis, before := range a.computed {
			spent := vtime.FromPicoseconds(scale * float64(w.computed[basis]-before))
			w.computed[basis] += spent
			t.rank.usage.compute[basis] += spent
			computed += spent
		}
	}
	if t.timing != nil {
		t.timing.Elapsed += computed.Duration()
	}
	if !t.engine.config.TraceCompute {
		return
	}
	if t.rank.liveTasks == 1 && !t.spin.onMPI { // As for a sleep.
		computed = t.clock - start
	}
	if computed > 0 {
		site := t.site
		if w.computed != a.computed && !t.measured {
			t.site = w.computeSite
		}
		t.recordCompute(t.clock - computed)
		t.site = site
	}
}

// works reports whether the measured trips from c's anchor to end were busy with more than the
// simulator's own polls and examinations. A loop that only reads the clock is.
func (t *Task) works(c *cycle, period, end Time) bool {
	const mostForHeads, mostForStep = 4 * vtime.Microsecond, 250 * vtime.Nanosecond
	w, a := t.watch, &c.anchor
	steps := Time(t.spin.steps-a.steps) + Time(w.taken-a.taken)
	// If the period is less than these trips took, the host has stalled in them.
	computed := w.computed[roofline.Counted] - a.computed[roofline.Counted] - (end - a.clock - period)
	return steps == 0 || computed > mostForHeads+steps*mostForStep
}

// rouseOthers lets the rank's dozers run up to now, and then goes on before anything else does.
func (t *Task) rouseOthers() {
	if !t.rank.rouse() {
		return
	}
	t.measure()
	order := t.pauseOrder()
	if t.wakeAt == t.engine.now && t.watch.resumedBy != 0 {
		order = t.watch.resumedBy
	}
	t.resumeAt(t.engine.now, order)
	t.suspend()
	t.restartMeasure()
}

func (d *doze) awaits(order eventOrder) bool { return d.order == order }

func (d *doze) origin() (*Rank, SiteID) { return d.task.rank, d.task.site }

// endDozes brings the accounts of the tasks that still doze up to the end of a run.
func (e *engine) endDozes() {
	for i := 0; e.stall.dozers > 0; i++ {
		if r := &e.ranks[i]; r.watchers != nil {
			r.rouse()
		}
	}
}
