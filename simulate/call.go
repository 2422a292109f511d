package simulate

import (
	"math"

	"github.com/goskel/skel/simulate/internal/match"
	"github.com/goskel/skel/simulate/trace"
)

// MPI's special values. They equal Open MPI's, which bindings pass through.
const (
	AnySource = match.Any
	AnyTag    = match.Any
	ProcNull  = -2
	Undefined = -32766
	MaxTag    = math.MaxInt32
)

// running returns the task that is calling MPI.
func running() *Task {
	if current == nil {
		panic("mpi: this program calls the simulator's MPI, but is not running in the simulator; start it with: skel run PKG -n RANKS")
	}
	return current
}

// beginCall starts an MPI call.
func beginCall(op trace.Op) *Task {
	t := current
	if !t.plain() {
		beginPoll(op).stopSpinning()
	}
	t.open(op)
	return t
}

// plain reports whether beginning a call takes t no more than open. So it is for
// nearly every call of a skeleton.
func (t *Task) plain() bool {
	return t != nil && !t.measured && !t.owes && !t.spin.onMPI && t.rank.phase == initialized && !t.rank.shared()
}

func (t *Task) open(op trace.Op) {
	t.call, t.spin.repeats = op, 0
	t.rank.calls++
}

// beginPoll starts an MPI call that may continue a run of failed polls.
func beginPoll(op trace.Op) *Task {
	t := running()
	t.enter()
	t.call = op
	if t.rank.phase != initialized {
		t.failPhase()
	}
	return t
}

func (t *Task) failPhase() {
	if t.rank.phase == beforeInit {
		t.fail(Misuse, "%v is called before MPI is initialised", t.call)
	}
	t.fail(Misuse, "%v is called after MPI was finalised", t.call)
}

// endCall ends an MPI call, whose row shows r's message unless r is nil.
func (t *Task) endCall(start Time, r *Request) {
	if t.engine.recorder != nil {
		t.recordRequest(start, r)
	}
	t.leave()
}

// Init starts MPI on the running task's rank. It takes no time.
func Init() {
	t := running()
	t.enter()
	t.call = trace.Init
	if t.rank.phase != beforeInit {
		t.fail(Misuse, "MPI is initialised a second time")
	}
	t.rank.phase = initialized
	t.endCall(t.clock, nil)
}

// Finalize ends MPI on the running task's rank. It takes no time.
func Finalize() {
	t := beginCall(trace.Finalize)
	t.rank.phase = finalized
	t.endCall(t.clock, nil)
}

// Initialized reports whether the running task's rank has called Init. As in MPI,
// that stays so after Finalize.
func Initialized() bool { return current != nil && current.rank.phase != beforeInit }

// Wtime is a clock read, in seconds since the start of the run.
func Wtime() float64 { return running().Now().Seconds() }

// Abort fails the run. It does not return.
func (c *Comm) Abort(code int) {
	t := running()
	t.enter()
	t.call = trace.Abort
	t.stopSpinning()
	if t.engine.recorder != nil {
		t.recordRequest(t.clock, nil)
	}
	t.fail(Abort, "called abort with code %d", code)
}
