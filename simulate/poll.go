package simulate

import (
	"github.com/goskel/skel/simulate/roofline"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
)

// Polls and looks have fixed costs, whatever loop they are in. So a skeleton, which has
// lost the work and the counters of a loop, keeps the timing of its original.
const (
	pollCost = 100 * vtime.Nanosecond
	lookCost = 10 * vtime.Nanosecond
	// looksPerPause is how many looks are paid for at once, since each payment may switch tasks.
	looksPerPause = 128
	// shownRepeats is how many polls in a row may find the same thing again and get rows in the trace.
	shownRepeats = 128
)

// spin is what a task's polls and looks have left behind.
type spin struct {
	// onMPI says that the task's last MPI call was a poll that failed; target is for what.
	onMPI  bool
	site   SiteID
	target *Request
	row    *trace.Row // the failed polls not yet in the trace

	debt
	steps     uint32 // polls, looks, sleeps and waits so far
	glancedAt uint32 // steps, plus the rank's MPI calls, at the last glance
}

// debt is the part of a spin on which the cost of the next step depends.
type debt struct {
	looks   uint16 // that are not paid for
	glances uint32 // since the last step of another kind
	locks   uint16 // that the task holds
	polls   uint8  // that are not paid for
	repeats uint8  // polls since the last news that found the same thing again
}

// Poll is a check for something that has not happened yet. It takes a fixed time, in
// which other tasks run. The reason appears in reports.
func (t *Task) Poll(reason string) {
	t.measure()
	t.reason = reason
	t.payForPoll()
	t.restartMeasure()
}

// payForPoll puts the cost off while t holds a lock that others could want. Goroutines that
// poll under one lock then never meet, and each can be skipped without the others.
func (t *Task) payForPoll() {
	s := &t.spin
	s.steps++
	if s.polls++; s.locks == 0 || t.rank.liveTasks == 1 || Time(s.polls)*pollCost >= looksPerPause*lookCost {
		t.idle(0)
	}
}

// Look precedes a read of state that other tasks may change, such as an atomic load.
// A loop of them lets those tasks and the clock move on.
func (t *Task) Look(what string) {
	s := &t.spin
	if s.steps++; t.watch != nil {
		t.reason = what
	}
	if s.looks++; s.looks >= looksPerPause && (s.locks == 0 || s.looks >= 2*looksPerPause) {
		t.payForLooks(what)
	} else if t.rank.shared() {
		t.Sync()
	}
}

// owedForLooks is nothing in a measured run, which has their host time.
func (t *Task) owedForLooks() Time {
	if t.measured {
		return 0
	}
	return Time(t.spin.looks) * lookCost
}

// payForLooks pays for a whole batch. That counts as computation, except in the trips of a wait, which are skipped.
func (t *Task) payForLooks(what string) {
	cost := t.owedForLooks()
	if t.spin.looks = 0; t.engine.config.Compute == Modelled {
		t.measure()
		t.book(t.clock, t.clock.Add(cost), roofline.Counted)
	}
	t.rest(what, cost)
}

// Glance is Look for a read that a skeleton may not make. It takes time only after
// that many in a row with no other step, when t must be waiting for it.
func (t *Task) Glance(what string, free uint32) {
	s := &t.spin
	switch {
	case s.glancedAt != s.steps+t.rank.calls:
		s.glances = 0
	case s.glances >= free:
		t.Look(what)
	default:
		if s.glances++; t.rank.shared() {
			t.Sync()
		}
	}
	s.glancedAt = s.steps + t.rank.calls
}

// idle passes d, and the time that t owes, in which it achieves nothing.
func (t *Task) idle(d Time) {
	s, e := &t.spin, t.engine
	owed := Time(s.polls) * pollCost
	// Under None the odd looks are free, so that a stray one in removed code shifts nothing.
	if e.config.Compute != None {
		owed += t.owedForLooks()
	}
	s.looks, s.polls = 0, 0
	t.clock = t.clock.Add(d).Add(owed)
	t.setAsleep(true)
	t.catchUp()
	t.setAsleep(false)
	if e.countIdleStep(); e.stopped {
		t.abandon()
	}
}

func (t *Task) setAsleep(asleep bool) {
	if asleep {
		t.rank.resting++
	} else if t.asleep {
		t.rank.resting--
	}
	t.asleep = asleep
}

// Locking precedes t's attempt to take a lock.
func (t *Task) Locking(what string) {
	t.Look(what)
	if t.Watched() {
		t.contend()
		t.watch.locking = true
	}
}

// Locked follows that attempt.
func (t *Task) Locked(taken bool) {
	if taken {
		t.spin.locks++
	}
	if t.watch != nil {
		t.watch.locking = false
	}
}

// Unlocking precedes the release of a lock. awaited says that it will wake a task, and tried
// that the lock is taken with TryLock, whose caller can tell how long others hold it.
func (t *Task) Unlocking(tried bool, awaited func() bool) {
	if t.rank.shared() {
		t.Sync()
	}
	if !t.Watched() || !t.watch.heldLock {
		return
	}
	if t.hold(); tried {
		t.Change()
	} else if awaited() { // Later, the woken task would run in the pause that rousing takes.
		t.rouseOthers()
	}
}

// Unlocked follows the release.
func (t *Task) Unlocked() {
	s := &t.spin
	if s.locks = max(s.locks, 1) - 1; s.locks > 0 { // Another task may have taken the lock.
		return
	}
	if t.watch != nil {
		t.watch.heldLock = false
	}
	if s.polls > 0 {
		t.measure()
		t.idle(0)
		t.restartMeasure()
	}
}

// pollFailed ends an Iprobe or Test for r that found nothing.
func (t *Task) pollFailed(r *Request) {
	t.spin.site, t.spin.target = t.site, r
	t.foldPoll(r)
}

// foldPoll ends a poll that only adds to the count in a row of failed ones.
func (t *Task) foldPoll(r *Request) {
	t.spin.onMPI = true
	if t.engine.recorder != nil {
		t.countPoll(t.clock, r)
	}
	t.payForPoll()
	if t.spin.row != nil {
		t.spin.row.End = t.clock
	}
	t.leave()
}

// pollSucceeded ends an Iprobe or Test that found r's message, and for the first time if that
// is news. A loop that waits for several requests finds the early ones in every trip.
func (t *Task) pollSucceeded(start Time, r *Request, news bool) {
	s := &t.spin
	switch {
	case news:
		s.repeats = 0
	case s.repeats < shownRepeats:
		s.repeats++
	case s.onMPI:
		t.foldPoll(r)
		return
	case r != nil:
		s.site = t.site
		t.foldPoll(r)
		return
	}
	if t.engine.recorder != nil {
		t.Stir()
	}
	t.stopSpinning()
	t.reason = t.call.String()
	s.steps++
	t.idle(pollCost)
	t.endCall(start, r)
}

func (t *Task) stopSpinning() {
	if t.spin.onMPI {
		t.spin.onMPI, t.spin.target = false, nil
		t.recordPolls()
	}
}
