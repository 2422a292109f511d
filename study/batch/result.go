package batch

import (
	"cmp"
	"strings"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
)

// Version is that of a result's file.
const Version = 2

// A Result is one point's outcome with its provenance. It holds no date or timing of the host.
type Result struct {
	Version int `json:"version"`
	// Skel is the version that ran it.
	Skel string `json:"skel"`
	Provenance
	// Reads is nil for a point that did not run, or whose inputs are not all known.
	Reads *Reads `json:"reads,omitempty"`
	// Launch is a hash of the launch that ran it, where that launch's other processes may be unable to check its inputs.
	Launch string `json:"launch,omitempty"`
	// Failure says why the point has no time. Retry marks a result that is not to be used again.
	Failure string `json:"failure,omitempty"`
	Retry   bool   `json:"retry,omitempty"`
	Totals
}

// Provenance is all that is known of a point before it runs.
type Provenance struct {
	Program string `json:"program"`
	// Source is a hash of the code that ran.
	Source  string               `json:"source"`
	Ranks   int                  `json:"ranks"`
	Args    []string             `json:"args"`
	Machine machine.Machine      `json:"machine"`
	Compute simulate.ComputeMode `json:"compute"`
	Seed    uint64               `json:"seed"`
	MaxTime simulate.Time        `json:"max_time_ps,omitempty"`
	// Refused is the machine and its settings, for a point that has no Machine because they do not resolve.
	Refused []string `json:"refused,omitempty"`
	// Placement is a hash of a placement file's nodes.
	Placement string `json:"placement,omitempty"`
}

// Totals are as in a run's summary.
type Totals struct {
	Seconds           float64            `json:"simulated_seconds"`
	ComputeSeconds    float64            `json:"compute_seconds"`
	TransferSeconds   float64            `json:"transfer_seconds"`
	Messages          int64              `json:"messages"`
	Bytes             float64            `json:"bytes"`
	GuessedShare      float64            `json:"guessed_share"`
	AssumedShare      float64            `json:"assumed_share"`
	ExtrapolatedShare float64            `json:"extrapolated_share"`
	BusiestLink       *simulate.LinkLoad `json:"busiest_link,omitempty"`
}

func totalsOf(s simulate.Summary) Totals {
	t := Totals{
		Seconds: s.SimulatedSeconds, ComputeSeconds: s.ComputeSeconds, TransferSeconds: s.TransferSeconds, Messages: s.Messages, Bytes: s.Bytes,
		GuessedShare: s.GuessedShare, AssumedShare: s.AssumedShare, ExtrapolatedShare: s.ExtrapolatedShare,
	}
	if len(s.BusiestLinks) > 0 {
		t.BusiestLink = &s.BusiestLinks[0]
	}
	return t
}

// WaitingSeconds counts the time of ranks that ended early too, so that the three kinds add up to the run.
func (t Totals) WaitingSeconds() float64 { return max(t.Seconds-t.ComputeSeconds-t.TransferSeconds, 0) }

// Failed reports whether the point has no time.
func (r *Result) Failed() bool { return r.Failure != "" }

// Cause returns the failure's first line.
func (r *Result) Cause() string {
	first, _, _ := strings.Cut(cmp.Or(r.Failure, "none"), "\n")
	return first
}
