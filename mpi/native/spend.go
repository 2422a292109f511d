//go:build skelmpi

package native

import (
	"sync/atomic"
	"time"

	"github.com/goskel/skel/simulate/roofline"
	"github.com/goskel/skel/simulate/vtime"
)

const (
	// leastSpin is the debt below which reading the clock would cost too much of it.
	leastSpin = 250 * vtime.Nanosecond
	// longestGap is the most time between two spins that counts as work done. A longer gap may
	// have been spent blocked.
	longestGap = 5 * time.Microsecond
	// mostCredit bounds what a task makes up for after the system has held it up.
	mostCredit = 100 * vtime.Millisecond
)

// A pace keeps the time that a task has spun equal to the sum of its charges.
type pace struct {
	debt vtime.Time // negative after a spin that ran over
	// The last spin ended at that time, and after that many MPI calls.
	spunUntil time.Duration
	calls     int64
}

var (
	node       atomic.Pointer[roofline.Model]
	callsBegun atomic.Int64
	// As in the simulator, a rank's tasks take turns on the cores that the machine gives it.
	cores     = make(chan struct{}, program.Machine.RankCores())
	computing atomic.Int64
)

// Until the library has started, the rank has its node to itself.
func init() { sizeNode(1) }

func sizeNode(ranks int) {
	model := roofline.New(program.Machine, ranks)
	node.Store(&model)
}

// Spend keeps a core busy for as long as the work takes on the machine's node.
func Spend(w roofline.Work) {
	p := &currentTask().pace
	if p.debt += node.Load().Time(w, min(int(computing.Load())+1, cap(cores))); p.debt < leastSpin {
		return
	}
	if tasksStarted.Load() == 0 {
		p.spin()
		return
	}
	computing.Add(1)
	cores <- struct{}{}
	p.spin()
	<-cores
	computing.Add(-1)
}

func (p *pace) spin() {
	now, calls := clock(), callsBegun.Load()
	since := now
	// The code that a skeleton keeps is charged for too, so the time that it really took is paid.
	if calls == p.calls && now-p.spunUntil <= longestGap {
		since = p.spunUntil
	}
	for until := since + p.debt.Duration(); now < until; {
		now = clock()
	}
	p.debt = max(p.debt-vtime.FromDuration(now-since), -mostCredit)
	p.spunUntil, p.calls = now, calls
}
