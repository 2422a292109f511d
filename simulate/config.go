package simulate

import (
	"fmt"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
)

// Time is an instant or a duration in picoseconds. Package vtime has its units and conversions.
type Time = vtime.Time

// Site is a place in the user's source.
type Site = trace.Site

// SiteID is an index into the sites given to Run, or NoSite.
type SiteID = trace.SiteID

// NoSite is a task's site until SetSite is called.
const NoSite = trace.NoSite

// MaxRanks is the most ranks that a run may have.
const MaxRanks = trace.MaxRanks

// ComputeMode says how computation turns into simulated time.
type ComputeMode string

const (
	// Measured charges the host time that passes between calls into the engine. It suits an original.
	Measured ComputeMode = "measured"
	// Modelled charges only Task.Compute, on the machine's node model. It suits a skeleton.
	Modelled ComputeMode = "modelled"
	// None charges nothing, so that an original and its skeleton run alike.
	None ComputeMode = "none"
)

// Config describes a run.
type Config struct {
	Ranks   int             `json:"ranks"`
	Machine machine.Machine `json:"machine"`
	Compute ComputeMode     `json:"compute"`
	Seed    uint64          `json:"seed"`
	// Jitter delays each message by a seeded amount below it.
	Jitter Time `json:"jitter_ps,omitempty"`
	// MaxTime, unless zero, stops a run that goes past it, with a finding.
	MaxTime Time `json:"max_time_ps,omitempty"`

	// Trace is the file to write the trace to, or "" for none.
	Trace string `json:"trace,omitempty"`
	// TraceCompute adds stretches of computation to the trace.
	TraceCompute bool `json:"trace_compute,omitempty"`
	// TraceLinks adds the load on links, and the delay that sharing them caused each call.
	TraceLinks bool `json:"trace_links,omitempty"`

	// Record is the file to write the outcomes that tasks note to, and Replay the file to take them from.
	Record string `json:"record,omitempty"`
	Replay string `json:"replay,omitempty"`

	// AwaitCore holds the run, under Measured, while something else shares the host's core.
	AwaitCore bool `json:"await_core,omitempty"`
	// Calibrate gathers the times between the probes of an instrumented original, under Measured.
	Calibrate bool `json:"calibrate,omitempty"`

	// Program, Args, Skeleton and Source only label the trace.
	Program  string       `json:"program,omitempty"`
	Args     []string     `json:"args,omitempty"`
	Skeleton bool         `json:"skeleton,omitempty"`
	Source   trace.Source `json:"source,omitzero"`
}

// Validate reports why Run would refuse c.
func (c Config) Validate() error {
	switch {
	case c.Ranks < 1 || c.Ranks > MaxRanks:
		return fmt.Errorf("a run needs 1 to %d ranks, not %d", MaxRanks, c.Ranks)
	case c.Compute != Measured && c.Compute != Modelled && c.Compute != None:
		return fmt.Errorf("unknown compute mode %q; use %s, %s or %s", c.Compute, Measured, Modelled, None)
	case c.Jitter < 0 || c.MaxTime < 0:
		return fmt.Errorf("the jitter (%v) and time limit (%v) cannot be negative", c.Jitter, c.MaxTime)
	}
	return c.Machine.Fits(c.Ranks)
}

// Hooks let the launcher give each rank the illusion of its own process. Any may be nil.
type Hooks struct {
	// Switch is called before a task or timer runs whose rank differs from the last one's.
	Switch func(to *Rank)
	// SwitchTask is called before any task or timer runs, once it is [Current].
	SwitchTask func()
	// Locate turns a stack frame into a place in the user's source, for the report of
	// a panic. It returns false for a frame that the user did not write.
	Locate func(function, file string, line int) (Site, bool)
	// Monitor lets the run be followed and interrupted.
	Monitor *Monitor
}
