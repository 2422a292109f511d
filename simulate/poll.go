package simulate

import (
	"cmp"

	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
)

// DefaultPollLimit is the default of Config.PollLimit.
const DefaultPollLimit = 1 << 24

// A failed poll takes a fixed fraction of the time that the task has spun so
// far, so a long wait needs few polls and overshoots its end by under 1%.
const (
	shortestPoll = 100 * vtime.Nanosecond
	longestPoll  = vtime.Millisecond
	pollFraction = 128
	// realWork is the computation between polls that shows a task is not just spinning.
	realWork = vtime.Microsecond
)

// spin is a task's run of polls.
type spin struct {
	waited Time
	// onMPI says that the task's last MPI call was a poll that failed; target is for what.
	onMPI  bool
	site   SiteID
	target *Request
	row    *trace.Row // the failed polls not yet in the trace
	// steps counts polls and sleeps during the stall detector's quiet spell that began at since.
	steps, since int64
}

// Poll is a look at something that has not happened yet, as in a spin on an
// atomic variable. It lets other tasks run and advances the clock, by more the
// longer t has spun. The reason appears in reports.
func (t *Task) Poll(reason string) {
	t.measure()
	if !t.spin.onMPI {
		t.reason = reason
	}
	t.backOff()
	t.restartMeasure()
}

// Progress says that t has changed something that others may be polling for.
// That resets its back-off and the count towards Config.PollLimit, unless t is
// itself polling MPI, where the change is most likely a count of attempts.
func (t *Task) Progress() {
	if !t.spin.onMPI {
		t.spin.waited = 0
		t.engine.stall.quietSince = t.engine.stall.steps
	}
}

func (t *Task) backOff() {
	d := min(max(t.spin.waited/pollFraction, shortestPoll), longestPoll)
	t.spin.waited += d
	t.idle(d)
}

// idle passes time in which t achieves nothing.
func (t *Task) idle(d Time) {
	t.clock = t.clock.Add(d)
	t.catchUp()
	if t.engine.idleStep(t); t.engine.stopped {
		t.abandon()
	}
}

// A stallDetector notices a run that will go on for ever without sending another
// message. That cannot be proved, so it waits for a long quiet spell, and then
// for a moment when all that is scheduled is more of the same.
type stallDetector struct {
	limit      int64
	steps      int64 // polls, sleeps and timers so far
	quietSince int64 // steps when a message was last sent
	checkAt    int64
	lastDue    Time // when the last message sent so far arrives
}

func newStallDetector(config Config) stallDetector {
	return stallDetector{limit: cmp.Or(config.PollLimit, DefaultPollLimit)}
}

// idleStep counts a poll or sleep by t, or a timer if t is nil.
func (e *engine) idleStep(t *Task) {
	d := &e.stall
	d.steps++
	if t != nil {
		if t.spin.since != d.quietSince {
			t.spin.steps, t.spin.since = 0, d.quietSince
		}
		t.spin.steps++
	}
	if d.steps-d.quietSince < d.limit || d.steps < d.checkAt {
		return
	}
	// An odd interval does not stay in step with the program's own loops for long.
	d.checkAt = d.steps + int64(len(e.events.heap)) + d.steps%7 + 1
	if (t == nil || e.spinning(t)) && e.onlySpinning() {
		e.reportEndlessPolling()
	}
}

// spinning reports whether t has done little but poll and sleep in this quiet spell.
func (e *engine) spinning(t *Task) bool {
	const enough = 100
	return t.spin.since == e.stall.quietSince && t.spin.steps >= min(enough, e.stall.limit)
}

// onlySpinning reports whether nothing is scheduled but spinning tasks and recurring timers.
func (e *engine) onlySpinning() bool {
	d := &e.stall
	if d.lastDue > e.now || e.network.Next() != vtime.Never || len(e.ready) > 0 {
		return false
	}
	for _, ev := range e.events.heap {
		if !ev.live() || ev.at > vtime.Horizon {
			continue
		}
		switch due := ev.due.(type) {
		case *Task:
			if !e.spinning(due) {
				return false
			}
		case *Timer:
			if due.setAt < (d.quietSince+d.steps)/2 { // Set long ago: a timeout, not a ticker.
				return false
			}
		default:
			return false
		}
	}
	return true
}

// endlessAtHorizon catches a loop whose sleeps are so long that time runs out
// before the poll limit is reached.
func (e *engine) endlessAtHorizon() bool {
	next := e.events.peek()
	if next == nil {
		return false
	}
	if t, ok := next.due.(*Task); ok {
		return e.spinning(t) && t.spin.onMPI
	}
	return false
}
