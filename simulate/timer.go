package simulate

import "github.com/goskel/skel/simulate/vtime"

// A Timer calls a function at a simulated time.
type Timer struct {
	rank    *Rank
	site    SiteID
	fire    func()
	pending bool
	setAt   int64 // the stall detector's count of idle steps
}

// AfterFunc calls fire after d, unless the timer is stopped or the rank has ended.
//
// While fire runs, Current returns a stand-in task of the same rank at that time.
// It may wake and start tasks and set timers, but must not block, sleep or call MPI.
func (t *Task) AfterFunc(d Time, fire func()) *Timer {
	t.measure()
	e, r := t.engine, t.rank
	timer := &Timer{rank: r, site: t.site, fire: fire, pending: true, setAt: e.stall.steps}
	r.timers++
	// A timer beyond the horizon stands for "never", and must not hide a deadlock.
	if at := t.clock.Add(max(d, 0)); at <= vtime.Horizon {
		e.events.push(event{at, e.nextOrder(timerEvent, r), timer})
	}
	return timer
}

// Stop cancels the timer, and reports whether it had yet to fire.
func (timer *Timer) Stop() bool {
	if !timer.pending {
		return false
	}
	timer.pending, timer.fire = false, nil
	timer.rank.timers--
	return true
}

func (timer *Timer) awaits(eventOrder) bool { return timer.pending && !timer.rank.ended }

func (timer *Timer) origin() (*Rank, SiteID) { return timer.rank, timer.site }

func (timer *Timer) happen() {
	e, fire := timer.rank.engine, timer.fire
	e.stall.watchClock()
	if e.idleStep(nil); e.stopped {
		return
	}
	timer.Stop()
	standIn := &Task{rank: timer.rank, engine: e, clock: e.now, site: timer.site}
	e.switchTo(standIn)
	defer func() {
		if value := recover(); value != nil {
			e.reportPanic(standIn, value, callers())
		}
	}()
	fire()
}
