// Package exec starts other programs with the rank's environment, and refuses to in a sandbox.
package exec

import (
	"os/exec"

	"github.com/goskel/skel/simulate/process"
	"github.com/goskel/skel/simulate/process/std/os"
)

// A Cmd has the methods of exec.Cmd that start a process.
type Cmd struct{ cmd *exec.Cmd }

// WrapCmd returns the stand-in for cmd's methods.
func WrapCmd(cmd *exec.Cmd) Cmd { return Cmd{cmd} }

func (c Cmd) prepared() *exec.Cmd {
	process.RefuseInSandbox("running " + c.cmd.Path)
	if c.cmd.Env == nil {
		c.cmd.Env = os.Environ()
	}
	return c.cmd
}

func (c Cmd) Start() error                    { return c.prepared().Start() }
func (c Cmd) Run() error                      { return c.prepared().Run() }
func (c Cmd) Output() ([]byte, error)         { return c.prepared().Output() }
func (c Cmd) CombinedOutput() ([]byte, error) { return c.prepared().CombinedOutput() }
