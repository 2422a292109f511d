package process

import (
	"encoding/json"
	"os"
	"sync"

	"github.com/goskel/skel/simulate/process/hook"
	"github.com/goskel/skel/simulate/process/overlay"
)

// Inputs are what a run has read from outside itself.
type Inputs struct {
	overlay.Inputs
	// Variables holds the environment variables that it asked for by name, and Environment says that it may have read any.
	Variables   map[string]bool `json:"variables"`
	Environment bool            `json:"environment"`
	// Dated says that it has asked when some file was changed.
	Dated bool `json:"dated"`
	// Descriptors says that it may have read a descriptor that it inherited.
	Descriptors bool `json:"descriptors"`
	// Unknown says that there may be more: it has started a program, or made a connection.
	Unknown bool `json:"unknown"`
}

// An inputLog gathers Inputs, also from the goroutines of the standard library.
type inputLog struct {
	mu     sync.Mutex
	inputs *Inputs // nil unless they are asked for
}

func (l *inputLog) note(change func(*Inputs)) {
	if l.inputs != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		change(l.inputs)
	}
}

// hookInputs adds to the hooks for files those that only watch.
func (r *run) hookInputs(t *hook.Table) {
	if r.Inputs == "" {
		return
	}
	r.inputs.inputs = &Inputs{Variables: map[string]bool{}}
	connect, getwd, chdir := t.Connect, t.Getwd, t.Chdir
	t.Connect = func(name string) (string, error) {
		r.inputs.note(func(in *Inputs) { in.Unknown = true })
		return connect(name)
	}
	t.Getwd = func() (string, bool) {
		r.inputs.note(func(in *Inputs) { in.Placed = true })
		return getwd()
	}
	t.Chdir = func() {
		r.inputs.note(func(in *Inputs) { in.Placed = true })
		chdir()
	}
	t.ModTime = func() { r.inputs.note(func(in *Inputs) { in.Dated = true }) }
}

// saveInputs writes them for the launcher, if it has asked.
func (r *run) saveInputs() (err error) {
	var data []byte
	r.inputs.note(func(in *Inputs) {
		in.Add(r.files.view.Inputs())
		data, err = json.Marshal(in)
	})
	if data == nil {
		return err
	}
	return os.WriteFile(r.Inputs, data, 0o600)
}
