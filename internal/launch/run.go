package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/process"
)

// An OutputMode says which ranks' output is shown. The zero value means
// [OutputRank0]. In any mode, a rank that fails has its last output shown.
type OutputMode = process.OutputMode

// The output modes.
const (
	OutputRank0 = process.OutputRank0
	OutputAll   = process.OutputAll
	OutputNone  = process.OutputNone
)

// ParseOutputMode returns the mode with the given name.
func ParseOutputMode(name string) (OutputMode, error) {
	switch mode := OutputMode(name); mode {
	case OutputRank0, OutputAll, OutputNone:
		return mode, nil
	}
	return "", fmt.Errorf("unknown output mode %q: use rank0, all or none", name)
}

// RunOptions describe one run.
type RunOptions struct {
	// Config configures the engine. A relative Trace is relative to the caller's folder, not to Dir.
	Config simulate.Config
	// Args are the program's arguments, without its name.
	Args []string
	// Dir is where the program runs; "" is the current folder.
	Dir    string
	Output OutputMode
	// Stdin is read by rank 0 alone. A nil stream is the null device.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Sandbox sends the program's changes to files into an overlay, which is discarded afterwards.
	Sandbox bool
}

// gracePeriod is how long an interrupted run has to finish its trace.
const gracePeriod = 3 * time.Second

// Run simulates the program. What the program does wrong is a finding in the
// result; the error is for a run that could not be carried out.
func (e *Executable) Run(ctx context.Context, o RunOptions) (simulate.Result, error) {
	if err := o.Config.Validate(); err != nil {
		return simulate.Result{}, err
	}
	dir, err := os.MkdirTemp(e.dir, "run-")
	if err != nil {
		return simulate.Result{}, err
	}
	defer os.RemoveAll(dir)
	requestFile, resultFile := filepath.Join(dir, "request.json"), filepath.Join(dir, "result.json")
	request := process.Request{Config: o.Config, Sites: e.sites, Files: e.files, Output: o.Output, Scratch: dir, Result: resultFile, Sandbox: o.Sandbox}
	if err := writeRequest(requestFile, request); err != nil {
		return simulate.Result{}, err
	}

	cmd := exec.CommandContext(ctx, e.binary(), o.Args...)
	cmd.Args[0] = e.command
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = o.Dir, o.Stdin, o.Stdout, o.Stderr
	cmd.Env = append(cmd.Environ(), process.RequestVariable+"="+requestFile)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = gracePeriod
	ended := cmd.Run()
	if ctx.Err() != nil {
		return simulate.Result{}, ctx.Err()
	}
	result, err := readResult(resultFile, ended)
	if result.Finding != nil {
		result.Finding.Text = e.originalNames(result.Finding.Text)
	}
	return result, err
}

func writeRequest(name string, request process.Request) (err error) {
	if request.Config.Trace != "" {
		if request.Config.Trace, err = filepath.Abs(request.Config.Trace); err != nil {
			return err
		}
	}
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o600)
}

// readResult reads what a run left behind. ended is how its process ended.
func readResult(name string, ended error) (simulate.Result, error) {
	var result simulate.Result
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		if ended == nil {
			ended = errors.New("exit status 0")
		}
		return result, fmt.Errorf("the simulation ended without a result (%w); "+
			"it ran out of memory or stack, or the program ended the whole process", ended)
	}
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	if err == nil && result.Error != "" {
		err = errors.New(result.Error)
	}
	return result, err
}
