package simulate

import (
	"time"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/roofline"
	"github.com/goskel/skel/simulate/trace"
)

func (e *engine) result() Result {
	interrupted := e.hooks.Monitor.claim() && e.liveRanks > 0 && e.finding == nil
	if !e.stopped {
		e.reportUnattended()
	}
	e.endDozes()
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
	if e.gate != nil {
		s.HeldSeconds, s.DisturbedShare = e.gate.Held().Seconds(), e.gate.Disturbed()
	}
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
