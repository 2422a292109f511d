package simulate

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/network"
	"github.com/goskel/skel/simulate/roofline"
	"github.com/goskel/skel/simulate/stopwatch"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
)

// SummaryVersion is the version of Summary's JSON form.
const SummaryVersion = 1

// Result is the outcome of Run.
type Result struct {
	// Summary covers the run as far as it got.
	Summary Summary `json:"summary"`
	// Finding is the program's fault that stopped the run, if any.
	Finding *Finding `json:"finding,omitempty"`
	// Error says why the run could not start, or its trace could not be written.
	Error string `json:"error,omitempty"`
	// CutOff says that the engine could not wind the run up: the summary has no totals, and the trace no end.
	CutOff bool `json:"cut_off,omitempty"`
	// MemoryBytes is the most that the process has held, if the run had one of its own.
	MemoryBytes int64 `json:"memory_bytes,omitempty"`
	// Timings are those of a calibration.
	Timings []*stopwatch.Series `json:"timings,omitempty"`
}

// CutOff returns the result of a run that a finding ended behind the engine's back.
func CutOff(c Config, finding *Finding) Result {
	return Result{Summary: newSummary(c, finding), Finding: finding, CutOff: true}
}

// A Summary holds the totals of a run.
type Summary struct {
	Version int             `json:"version"`
	Ranks   int             `json:"ranks"`
	Machine machine.Machine `json:"machine"`
	Compute ComputeMode     `json:"compute"`
	Seed    uint64          `json:"seed"`
	// Repeatable says that the same configuration gives exactly the same run.
	Repeatable bool `json:"repeatable"`
	// Finding is the kind of fault that stopped the run, if any.
	Finding FindingKind `json:"finding,omitempty"`
	// Interrupted says that the run was stopped from outside, and that these are its totals so far.
	Interrupted bool `json:"interrupted,omitempty"`

	// Messages and Bytes count point-to-point messages and those inside collectives.
	Messages int64   `json:"messages"`
	Bytes    float64 `json:"bytes"`
	// Unreceived counts the messages that no receive had matched when the run ended.
	Unreceived int64 `json:"unreceived_messages"`

	// SimulatedSeconds is when the last rank ended.
	SimulatedSeconds float64 `json:"simulated_seconds"`
	// WallSeconds is the host time that the simulation took.
	WallSeconds float64 `json:"wall_seconds"`

	// These three are means over the ranks, and add up to a rank's mean lifetime.
	// A rank computes while any of its cores is busy, and transfers while it pays a
	// message's overhead or is blocked on data that is moving.
	ComputeSeconds  float64 `json:"compute_seconds"`
	TransferSeconds float64 `json:"transfer_seconds"`
	WaitingSeconds  float64 `json:"waiting_seconds"`

	// GuessedShare is the fraction of compute and transfer time that rests on guessed
	// trip counts, and AssumedShare the fraction that rests on Machine.Assumed.
	GuessedShare float64 `json:"guessed_share"`
	AssumedShare float64 `json:"assumed_share"`
	// ProfiledShare is the fraction that rests on a profile, and ExtrapolatedShare the part of that
	// for which the profile has no measurement of about the right size.
	ProfiledShare     float64 `json:"profiled_share,omitempty"`
	ExtrapolatedShare float64 `json:"extrapolated_share,omitempty"`

	// BusiestLinks are the few links with the highest utilisation, highest first.
	BusiestLinks []LinkLoad `json:"busiest_links,omitempty"`
}

// A LinkLoad is the traffic on one direction of a link.
type LinkLoad = network.LinkLoad

// How many of the busiest links a summary keeps, and how many its text shows.
const (
	linksKept  = 10
	linksShown = 3
)

// UnmarshalJSON refuses a summary of a newer version.
func (s *Summary) UnmarshalJSON(data []byte) error {
	var stamp struct{ Version int }
	if err := json.Unmarshal(data, &stamp); err != nil {
		return err
	}
	if stamp.Version > SummaryVersion {
		return fmt.Errorf("the summary has format %d, and this skel reads up to %d; upgrade skel", stamp.Version, SummaryVersion)
	}
	type fields Summary
	return json.Unmarshal(data, (*fields)(s))
}

func (e *engine) result() Result {
	interrupted := e.hooks.Monitor.claim() && e.liveRanks > 0 && e.finding == nil
	if !e.stopped {
		e.reportUnattended()
	}
	if e.recorder != nil {
		e.recordLastPolls()
	}
	summary, end := e.summarize(e.finding)
	summary.Interrupted = interrupted
	summary.BusiestLinks = e.network.Busiest(linksKept, end)
	result := Result{Summary: summary, Finding: e.finding, Timings: e.timings()}
	if err := e.saveOutcomes(); err != nil {
		result.Error = err.Error()
	}
	return e.windUp(result, end)
}

// resultFromOutside is the result of a run whose task does not give way. The task
// may be running still, so this reads single numbers only, and none of the network's.
func (e *engine) resultFromOutside() Result {
	summary, end := e.summarize(nil)
	summary.Interrupted = true
	return e.windUp(Result{Summary: summary}, end)
}

// windUp ends the trace, and stops the clock.
func (e *engine) windUp(r Result, end Time) Result {
	if r.Summary.Interrupted {
		r.Summary.Repeatable = false
	}
	if e.recorder != nil {
		if err := e.recorder.close(trace.Footer{End: end, Finding: string(r.Summary.Finding), Partial: r.Summary.Interrupted}); err != nil {
			r.Error = err.Error()
		}
	}
	r.Summary.WallSeconds = time.Since(e.started).Seconds()
	return r
}

func newSummary(c Config, finding *Finding) Summary {
	s := Summary{
		Version: SummaryVersion, Ranks: c.Ranks, Machine: c.Machine, Compute: c.Compute, Seed: c.Seed,
		Repeatable: c.Compute != Measured,
	}
	s.Machine.Node.PlacementList = nil // It has a line for each rank, and its file is named.
	if finding != nil {
		s.Finding = finding.Kind
	}
	return s
}

func (e *engine) summarize(finding *Finding) (s Summary, end Time) {
	c := e.config
	s = newSummary(c, finding)
	s.Messages, s.Bytes, s.Unreceived = e.messages, e.bytes, e.messages-e.matched
	var based [roofline.Bases]float64
	for i := range e.ranks {
		r := &e.ranks[i]
		lifetime := r.usage.end
		if !r.ended {
			lifetime = min(max(e.now, r.main.clock), e.limit)
		}
		// A rank's tasks may compute and transfer at once; that counts as computing.
		compute := Time(0)
		for basis, spent := range r.usage.compute {
			spent = min(spent, lifetime-compute)
			compute, based[basis] = compute+spent, based[basis]+spent.Seconds()
		}
		transfer := min(r.usage.transfer, lifetime-compute)
		s.ComputeSeconds += compute.Seconds()
		s.TransferSeconds += transfer.Seconds()
		s.WaitingSeconds += (lifetime - compute - transfer).Seconds()
		end = max(end, lifetime)
	}
	if busy := s.ComputeSeconds + s.TransferSeconds; busy > 0 {
		profiled := based[roofline.Profiled] + based[roofline.Extrapolated]
		s.GuessedShare, s.ProfiledShare, s.ExtrapolatedShare = based[roofline.Guessed]/busy, profiled/busy, based[roofline.Extrapolated]/busy
		if !e.node.IsCalibrated() { // The node's parameters then scale even what was measured.
			profiled = 0
		}
		s.AssumedShare = s.assumedSeconds(c.Machine, profiled) / busy
	}
	s.ComputeSeconds /= float64(c.Ranks)
	s.TransferSeconds /= float64(c.Ranks)
	s.WaitingSeconds /= float64(c.Ranks)
	s.SimulatedSeconds = end.Seconds()
	return s, end
}

func (s *Summary) assumedSeconds(m machine.Machine, measured float64) (seconds float64) {
	if s.Compute == Modelled && m.AssumesCompute() {
		seconds += max(s.ComputeSeconds-measured, 0)
	}
	if m.AssumesTransferAmong(s.Ranks) {
		seconds += s.TransferSeconds
	}
	return seconds
}

// String returns the summary as lines for a person, without a final newline.
func (s Summary) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s on %s (%s): %v simulated in %.3g s",
		plural(int64(s.Ranks), "rank"), s.Machine.Name, s.Machine.Network.Model, vtime.FromSeconds(s.SimulatedSeconds), s.WallSeconds)
	if s.Interrupted {
		text.WriteString(", until interrupted")
	}
	fmt.Fprintf(&text, "\n  traffic  %s, %s", plural(s.Messages, "message"), DescribeBytes(s.Bytes))
	if s.Unreceived > 0 && !s.Interrupted {
		fmt.Fprintf(&text, "; %d never received", s.Unreceived)
	}
	label := "busiest"
	for _, link := range s.BusiestLinks[:min(len(s.BusiestLinks), linksShown)] {
		fmt.Fprintf(&text, "\n  %-7s  %s: %s, %.1f%% of capacity", label, link.Name, DescribeBytes(link.Bytes), 100*link.Utilisation)
		label = ""
	}
	if total := s.ComputeSeconds + s.TransferSeconds + s.WaitingSeconds; total > 0 {
		fmt.Fprintf(&text, "\n  time     %.1f%% compute, %.1f%% transfer, %.1f%% waiting",
			100*s.ComputeSeconds/total, 100*s.TransferSeconds/total, 100*s.WaitingSeconds/total)
		fmt.Fprintf(&text, "\n  basis    %.0f%% rests on guessed trip counts, %.0f%% on assumed machine parameters",
			100*s.GuessedShare, 100*s.AssumedShare)
	}
	if s.ProfiledShare > 0 {
		fmt.Fprintf(&text, "\n  profile  %.0f%% rests on measured costs", 100*s.ProfiledShare)
	}
	if s.ExtrapolatedShare >= 0.005 {
		fmt.Fprintf(&text, ", %.0f%% far outside the sizes measured: calibrate nearer this one", 100*s.ExtrapolatedShare)
	}
	switch {
	case s.Compute == Measured:
		text.WriteString("\n  compute  measured on this host, so the run does not repeat exactly")
	case s.Repeatable:
		fmt.Fprintf(&text, "\n  compute  %s; the run repeats exactly (seed %d)", s.Compute, s.Seed)
	default:
		fmt.Fprintf(&text, "\n  compute  %s (seed %d)", s.Compute, s.Seed)
	}
	return text.String()
}

func plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// DescribeBytes writes a size to three digits, such as "1.5 kB".
func DescribeBytes(bytes float64) string {
	unit := "B"
	for _, larger := range []string{"kB", "MB", "GB", "TB", "PB"} {
		if bytes >= 999.5 {
			bytes, unit = bytes/1000, larger
		}
	}
	return fmt.Sprintf("%.3g %s", bytes, unit)
}
