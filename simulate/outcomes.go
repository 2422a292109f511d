package simulate

import (
	"fmt"
	"os"

	"github.com/goskel/skel/simulate/outcome"
)

func (e *engine) openOutcomes() error {
	switch c := e.config; {
	case c.Record != "":
		e.outcomes = outcome.New(c.Seed)
	case c.Replay != "":
		file, err := os.Open(c.Replay)
		if err != nil {
			return fmt.Errorf("cannot read the recording: %w", err)
		}
		defer file.Close()
		if e.outcomes, err = outcome.Read(file); err != nil {
			return fmt.Errorf("%s: %w", c.Replay, err)
		}
		e.programSeed = e.outcomes.Seed
	}
	return nil
}

func (e *engine) saveOutcomes() error {
	if e.config.Record == "" {
		return nil
	}
	return os.WriteFile(e.config.Record, e.outcomes.Encode(), 0o666)
}

func (t *Task) tape(place string) outcome.Tape {
	if t.engine.outcomes == nil {
		t.Fail("this skeleton replays a recording, but its manifest names none")
	}
	return outcome.Tape{Rank: t.rank.id, Task: t.id, Place: place}
}

// Note records an outcome of t at a place in the source.
func (t *Task) Note(place string, value int64) {
	if !t.engine.outcomes.Add(t.tape(place), value) {
		t.Fail(fmt.Sprintf("the outcomes up to %s take over %d MiB; record a shorter run, or use directives", place, outcome.MaxBytes>>20))
	}
}

// Player returns the player of t's recorded outcomes at a place in the source.
func (t *Task) Player(place string) outcome.Player {
	tape := t.tape(place)
	return t.engine.outcomes.Player(tape)
}

// FailToReplay ends the run, since t has come to a place more often than the recording has it.
func (t *Task) FailToReplay(place string) {
	t.Fail(fmt.Sprintf("the recording has no more outcomes for %s, so this run has gone another way than the recorded one\n"+
		"A hand edit can do that. For a skeleton that takes any run, use directives: \"skel why\" suggests them.", place))
}
