package simulate

import (
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
)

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
	sleptIn      int64 // the last such spell in which the task slept, plus 1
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
		t.engine.stall.restart()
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
