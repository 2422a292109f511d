package os

import (
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/goskel/skel/simulate/process"
)

// environment is a rank's variables, once it has changed any.
type environment struct {
	pairs   []string
	changed bool
}

func ownEnvironment() *environment {
	e := process.Local[environment]()
	if !e.changed {
		e.pairs, e.changed = os.Environ(), true
	}
	return e
}

func Environ() []string {
	if e := process.Local[environment](); e.changed {
		return slices.Clone(e.pairs)
	}
	return os.Environ()
}

func LookupEnv(key string) (string, bool) {
	e := process.Local[environment]()
	if !e.changed {
		return os.LookupEnv(key)
	}
	for _, pair := range e.pairs {
		if name, value, _ := strings.Cut(pair, "="); name == key {
			return value, true
		}
	}
	return "", false
}

func Getenv(key string) string {
	value, _ := LookupEnv(key)
	return value
}

func ExpandEnv(s string) string { return os.Expand(s, Getenv) }

func Setenv(key, value string) error {
	if key == "" || strings.ContainsAny(key, "=\x00") || strings.Contains(value, "\x00") {
		return os.NewSyscallError("setenv", syscall.EINVAL)
	}
	Unsetenv(key)
	e := ownEnvironment()
	e.pairs = append(e.pairs, key+"="+value)
	return nil
}

func Unsetenv(key string) error {
	e := ownEnvironment()
	e.pairs = slices.DeleteFunc(e.pairs, func(pair string) bool { return strings.HasPrefix(pair, key+"=") })
	return nil
}

func Clearenv() { *process.Local[environment]() = environment{changed: true} }
