package simulate

import (
	"fmt"
	"time"

	"github.com/goskel/skel/simulate/vtime"
)

// A stallDetector finds that a run cannot end, because all that is left to happen is more trips
// of loops that have been proved endless. If those all doze, nothing is scheduled, as in a deadlock.
type stallDetector struct {
	dozers int
	// patience is how many more trips of endless loops may pass before the next search, which is thus paid for.
	patience int64

	// idleSteps counts polls, sleeps and timers since a host time, at which that many messages had been sent.
	idleSteps, messages int64
	since               time.Duration
	warned              bool
}

// limitedPatience is the first patience of a run with a time limit, whose user may want to see an endless loop work until then.
const limitedPatience = 1 << 24

// A run earns a word to the user if it takes longSilence of host time over silentSteps idle steps for each message.
const (
	longSilence = 5 * time.Second
	silentSteps = 1 << 14
)

// endless reports whether t is in a loop that will not end unless something changes.
func (t *Task) endless() bool { return t.endlessLoop() != nil }

func (t *Task) endlessLoop() *cycle {
	if t.watch == nil {
		return nil
	}
	w := t.rank.watchers
	for _, c := range t.watch.loops[:t.watch.depth] {
		if c.endless && c.provedIn.changes == w.changes && c.provedIn.doubts == w.doubts {
			return c
		}
	}
	return nil
}

// suspectStall follows that many trips of the running task's endless loop.
func (e *engine) suspectStall(trips int64) {
	if e.stall.patience -= trips; e.stall.patience > 0 {
		return
	}
	e.stall.patience = 64 + int64(e.events.len())
	if _, only := e.endlessEvents(); only {
		if e.stall.patience += int64(len(e.ranks)); e.locksSettled() {
			e.reportEndlessPolling()
		}
	}
}

// endlessEvents reports whether some event belongs to an endless loop, and whether nothing else can happen.
func (e *engine) endlessEvents() (some, only bool) {
	if e.network.Next() != vtime.Never || e.runningAhead() {
		return false, false
	}
	for ev := range e.events.all {
		if !ev.live() {
			continue
		}
		endless := false
		switch due := ev.due.(type) {
		case *Task:
			if ev.at == vtime.Never {
				continue
			}
			endless = due.endless()
		case *doze:
			endless = due.task.endless()
		case *Timer:
			endless = due.rank.watchers != nil && due.rank.watchers.routine[due.source]
		}
		if !endless {
			return false, false
		}
		some = true
	}
	return some, true
}

// locksSettled reports whether no task waits for a lock in a trip that has yet to be judged. An
// endless loop may release that lock, so such a task loses its watch: if it runs, that is a change.
func (e *engine) locksSettled() bool {
	settled := true
	for i := range e.ranks {
		r := &e.ranks[i]
		if r.watchers == nil || r.ended {
			continue
		}
		for t := range r.tasks {
			if t.state == parked && t.Watched() && t.watch.locking && !t.endless() {
				t.watch.depth, settled = 0, false
				r.watchers.doubts++
			}
		}
	}
	return settled
}

// endlessAtHorizon reports whether time runs out only for loops that are endless.
func (e *engine) endlessAtHorizon() bool {
	some, only := e.endlessEvents()
	return only && (some || e.stall.dozers > 0)
}

// countIdleStep counts a poll, sleep or timer. A long run of them may be a wait
// that cannot be proved endless, so the user is told once where it is.
func (e *engine) countIdleStep() {
	d := &e.stall
	if d.idleSteps++; d.idleSteps%silentSteps != 0 || d.warned {
		return
	}
	switch now, m := e.hostTime(), e.hooks.Monitor; {
	case e.messages-d.messages > d.idleSteps/silentSteps:
		d.idleSteps, d.messages, d.since = 0, e.messages, now
	case d.idleSteps == silentSteps: // The time until now may have gone into computation.
		d.since = now
	case now-d.since >= longSilence && m != nil && m.Warn != nil:
		d.warned = true
		m.Warn(e.describeWaits(TimeLimit, fmt.Sprintf(
			"the run has polled, looked or slept for %v with hardly a message; these loops cannot be skipped, and may yet end", longSilence)).Text)
	}
}
