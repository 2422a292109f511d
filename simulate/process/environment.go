package process

import (
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/process/hook"
)

// environment is a rank's variables, once it has changed any.
type environment struct {
	pairs   []string
	changed bool
}

// hookEnvironment gives each rank variables of its own, which start as the process's.
func (r *run) hookEnvironment(t *hook.Table) {
	inherited := os.Environ()
	own := func() *environment {
		if simulate.Current() == nil { // The runtime asks.
			return new(environment)
		}
		return Local[environment]()
	}
	pairs := func() []string {
		if e := own(); e.changed {
			return e.pairs
		}
		return inherited
	}
	without := func(name string) []string {
		return slices.DeleteFunc(slices.Clone(pairs()), func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	}
	t.Getenv = func(name string) (string, bool) {
		r.inputs.note(func(in *Inputs) { in.Variables[name] = true })
		for _, pair := range pairs() {
			if key, value, _ := strings.Cut(pair, "="); key == name {
				return value, true
			}
		}
		value, found := r.Unlisted[name]
		return value, found
	}
	t.Environ = func() []string {
		r.inputs.note(func(in *Inputs) { in.Environment = true })
		return slices.Clone(pairs())
	}
	t.Setenv = func(name, value string) error {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return syscall.EINVAL
		}
		*own() = environment{append(without(name), name+"="+value), true}
		return nil
	}
	t.Unsetenv = func(name string) error {
		*own() = environment{without(name), true}
		return nil
	}
	t.Clearenv = func() { *own() = environment{changed: true} }
}
