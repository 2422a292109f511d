package simulate

import (
	"cmp"

	"github.com/goskel/skel/simulate/vtime"
)

// DefaultPollLimit is the default of Config.PollLimit.
const DefaultPollLimit = 1 << 24

// A stallDetector notices a run that will go on for ever without another message.
//
// That cannot be proved, so it errs towards waiting. It counts idle steps: polls,
// sleeps and timers. After a quiet spell of limit steps it looks, now and then, at
// what is scheduled, and gives its verdict when twice running that is only more
// of the same. The second look gives pollers time to notice what has just changed.
type stallDetector struct {
	limit      int64
	steps      int64
	quietSince int64 // steps when a message was last sent
	quietFrom  Time  // the first step after that
	clockedIn  int64 // the last spell in which the program timed something, plus 1
	lastDue    Time  // when the last message sent so far arrives

	lastLook, nextLook int64
	suspectedIn        int64 // the spell in which the last look found only spinning, plus 1
}

// A program that sleeps, sets timers or reads the clock may be waiting for a
// deadline. It is given that much time, or else that many times the steps.
const (
	longestDeadline = 3600 * vtime.Second
	deadlineFactor  = 16
)

func newStallDetector(config Config) stallDetector {
	return stallDetector{limit: cmp.Or(config.PollLimit, DefaultPollLimit)}
}

func (d *stallDetector) restart() { d.quietSince = d.steps }

func (d *stallDetector) watchClock() { d.clockedIn = d.quietSince + 1 }

// idleStep counts a poll or sleep by t, or a timer if t is nil.
func (e *engine) idleStep(t *Task) {
	d := &e.stall
	if d.steps == d.quietSince {
		d.quietFrom = e.now
	}
	d.steps++
	if t != nil {
		if t.spin.since != d.quietSince {
			t.spin.steps, t.spin.since = 0, d.quietSince
		}
		t.spin.steps++
	}
	quiet, spell := d.steps-d.quietSince, d.quietSince+1
	if quiet < d.limit || d.steps < d.nextLook {
		return
	}
	mayHaveDeadline := d.clockedIn == spell && e.now-d.quietFrom < longestDeadline && quiet/deadlineFactor < d.limit
	switch {
	case mayHaveDeadline || t != nil && !d.spinning(t) || !e.onlySpinning():
		d.suspectedIn = 0
	case d.suspectedIn == spell:
		e.reportEndlessPolling()
	default:
		d.suspectedIn = spell
	}
	d.lastLook, d.nextLook = d.steps, d.steps+quiet/16+4*int64(e.events.len())
}

// spinning reports whether t has done little but poll or sleep in this quiet spell.
func (d *stallDetector) spinning(t *Task) bool {
	const share, enoughSleeps = 256, 100
	enough := max(d.limit/share, 1)
	if t.spin.sleptIn == d.quietSince+1 {
		enough = min(enough, enoughSleeps)
	}
	return t.spin.since == d.quietSince && t.spin.steps >= enough
}

// onlySpinning reports whether nothing is scheduled but spinning tasks and recurring timers.
func (e *engine) onlySpinning() bool {
	d := &e.stall
	if d.lastDue > e.now || e.network.Next() != vtime.Never || e.runningAhead() {
		return false
	}
	for ev := range e.events.all {
		if !ev.live() || ev.at > vtime.Horizon {
			continue
		}
		switch due := ev.due.(type) {
		case *Task:
			if !d.spinning(due) {
				return false
			}
		case *Timer:
			if due.setAt < d.lastLook { // A timeout, not a ticker.
				return false
			}
		default:
			return false
		}
	}
	return true
}

// endlessAtHorizon catches a polling loop whose sleeps are so long that time runs
// out before the limit of steps is reached.
func (e *engine) endlessAtHorizon() bool {
	next := e.events.peek(vtime.Never)
	if next == nil {
		return false
	}
	t, ok := next.due.(*Task)
	return ok && t.spin.onMPI && e.stall.spinning(t)
}
