package process

import (
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/process/overlay"
)

// RequestVariable is the environment variable that names the file of a run's [Request].
const RequestVariable = "SKEL_REQUEST"

// ReportDescriptor is a pipe that the launcher opens for Go's report of a crash.
const ReportDescriptor = 3

// ProgressDescriptor is a pipe for simulate.Progress values as JSON, if Request.Progress is set.
const ProgressDescriptor = 4

// ExitBroken is the exit status when the machinery, not the program, has failed.
const ExitBroken = 125

// A Request is what the launcher asks of a rewritten program, as JSON.
type Request struct {
	Config simulate.Config `json:"config"`
	Sites  []simulate.Site `json:"sites"`
	// Files gives the display path of each of the user's files, by its name in stack traces.
	Files  map[string]string `json:"files"`
	Output OutputMode        `json:"output"`
	// Overlay, unless nil, takes the changes to files.
	Overlay *overlay.Config `json:"overlay"`
	// Foreign, unless "", names code in the program that only the guard can confine.
	Foreign string `json:"foreign"`
	// Unguarded says why the launcher has set up no guard.
	Unguarded string `json:"unguarded"`
	// Unlisted holds environment variables that a rank finds only by name.
	Unlisted map[string]string `json:"unlisted"`
	// Inputs, unless "", is the file to write the run's [Inputs] to. It needs an Overlay.
	Inputs string `json:"inputs"`
	// Progress asks for reports on ProgressDescriptor.
	Progress bool `json:"progress"`
	// Memory is how many bytes the host can give the process, or 0 if that is not known.
	Memory int64 `json:"memory"`
	// Scratch is a folder for this run alone, which the launcher removes.
	Scratch string `json:"scratch"`
	// Result is the file to write the simulate.Result to.
	Result string `json:"result"`
	// Running is a file of one int32, in the host's byte order, that always holds the running rank.
	Running string `json:"running"`
}

// An OutputMode says which ranks' output is shown.
type OutputMode string

// The output modes. The zero value means OutputRank0.
const (
	OutputRank0 OutputMode = "rank0"
	OutputAll   OutputMode = "all"
	OutputNone  OutputMode = "none"
)

func (m OutputMode) shows(rank int) bool {
	return m == OutputAll || m != OutputNone && rank == 0
}
