//go:build !linux || !(amd64 || arm64)

package guard

import (
	"errors"
	"os"
	"runtime"

	"github.com/goskel/skel/simulate/process/overlay"
)

var errUnsupported = errors.New("it is " + runtime.GOOS + " on " + runtime.GOARCH)

// A Supervisor answers the calls of one guarded process and its children.
type Supervisor struct{}

// New fails on this system.
func New() (*Supervisor, *os.File, error) { return nil, nil, errUnsupported }

// Serve is never reached on this system.
func (*Supervisor) Serve(int) overlay.Inputs { return overlay.Inputs{} }

// Wrap fails on this system.
func Wrap() error { return errUnsupported }

func threadID() int { return allThreads }

func installFilter() (int, error) { return -1, errUnsupported }
