package simulate

import "github.com/goskel/skel/simulate/stopwatch"

// A timing is where a task is in a run that is being calibrated.
type timing struct {
	stopwatch.Visit
	probe int // that began the visit
	// While depth is above zero the visit covers all that the task does, and other probes do not count.
	depth int
}

// Probe reports whether a task that comes to a probe starts a visit there.
func (t *Task) Probe(probe int) bool {
	if t.timing == nil || t.timing.depth == 0 {
		return true
	}
	if t.timing.probe == probe {
		t.timing.depth++
	}
	return false
}

// BeginVisit ends t's last visit and starts another. One that covers lasts at least until Uncover.
func (t *Task) BeginVisit(probe int, covers bool, parts []stopwatch.Part) {
	t.measure()
	if t.timing == nil {
		t.timing = new(timing)
		t.engine.timed = append(t.engine.timed, t)
	}
	t.engine.visits.Add(t.rank.ID(), t.timing.Visit)
	*t.timing = timing{Visit: stopwatch.Visit{Parts: append(t.timing.Parts[:0], parts...)}, probe: probe}
	if covers {
		t.timing.depth = 1
	}
	t.engine.visits.Collect()
	t.restartMeasure()
}

// Uncover says that t has left the statement at a probe.
func (t *Task) Uncover(probe int) {
	if t.timing != nil && t.timing.probe == probe && t.timing.depth > 0 {
		t.timing.depth--
	}
}

// Repeat adds a trip to t's visit if that began at the probe, and reports whether there is no more to do.
func (t *Task) Repeat(probe int) bool {
	switch v := t.timing; {
	case v == nil:
		return false
	case v.probe == probe && len(v.Parts) == 1:
		v.Parts[0].Trips++
		return true
	default:
		return v.depth > 0
	}
}

func (e *engine) timings() []*stopwatch.Series {
	if e.visits == nil {
		return nil
	}
	for _, t := range e.timed {
		e.visits.Add(t.rank.ID(), t.timing.Visit)
	}
	return e.visits.Series()
}
