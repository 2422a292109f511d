package simulate

import (
	"time"

	"github.com/goskel/skel/simulate/internal/pool"
	"github.com/goskel/skel/simulate/internal/turns"
	"github.com/goskel/skel/simulate/network"
	"github.com/goskel/skel/simulate/outcome"
	"github.com/goskel/skel/simulate/stopwatch"
	"github.com/goskel/skel/simulate/vtime"
)

// current is the running task. Programs reach the engine only through it.
var current *Task

// Current returns the running task, or nil outside a run.
func Current() *Task { return current }

// cachedRanks is about how many ranks' state fits a core's cache.
const cachedRanks = 192

// An engine is one run.
type engine struct {
	config      Config
	sites       []Site
	hooks       Hooks
	main        func()
	started     time.Time
	readingTime time.Duration // see timeReading

	// now is the time of the last event. No task's clock is earlier.
	now    Time
	limit  Time
	serial uint64
	events eventQueue
	// ready holds the ranks whose only task may run ahead of now.
	ready turns.Ring
	// begun counts the ranks that have started. The next does only when none is ready,
	// so that those that can end do, and pass their stacks on.
	begun    int
	runAhead int32 // see Task.credit

	ranks     []Rank
	liveRanks int
	lastRank  *Rank
	groups    []*group

	network  network.Model
	logGP    *network.LogGP // the network, if it is that
	arrivals []network.Arrival
	host     hostModel
	node     nodeModel
	jitter   jitter
	stall    stallDetector
	recorder *recorder          // nil without a trace
	outcomes *outcome.Recording // nil unless the run makes or replays one

	gate   *stopwatch.Gate // nil unless the run waits for a free core
	visits *stopwatch.Log  // nil unless the run is a calibration
	timed  []*Task

	programSeed uint64

	spareMessages pool.Pool[Message]
	spareStorage  pool.Pool[[]byte]
	spareRequests pool.Pool[Request]

	messages, matched int64
	bytes             float64
	finding           *Finding
	stopped           bool
}

// Run simulates config.Ranks copies of main, and returns when all have ended or
// the run has failed. Tasks that are left over are never resumed, and their
// deferred calls do not run. Only one run may be in progress in a process.
func Run(config Config, sites []Site, main func(), hooks Hooks) Result {
	if err := config.Validate(); err != nil {
		return Result{Error: err.Error()}
	}
	return newEngine(config, sites, main, hooks).run()
}

func newEngine(config Config, sites []Site, main func(), hooks Hooks) *engine {
	if config.Trace == "" {
		config.TraceCompute, config.TraceLinks = false, false
	}
	e := &engine{
		config: config, sites: sites, hooks: hooks, main: main, started: time.Now(),
		limit: vtime.Horizon, programSeed: config.Seed,
		runAhead: int32(min(max(1<<24/config.Ranks, 64), 4096)),
		network:  network.New(config.Machine, config.Ranks, config.Seed),
		host:     newHostModel(config.Machine.MPI),
		node:     newNodeModel(config.Machine, config.Ranks),
		jitter:   newJitter(config),
	}
	e.logGP, _ = e.network.(*network.LogGP)
	if config.Compute == Measured {
		e.readingTime = e.timeReading()
	}
	if config.AwaitCore && config.Compute == Measured {
		e.gate = stopwatch.NewGate(stopwatch.WatchCore(), e.hostTime)
	}
	if config.Calibrate {
		e.visits = stopwatch.NewLog()
	}
	if config.MaxTime > 0 {
		e.limit, e.stall.patience = min(config.MaxTime, e.limit), limitedPatience
	}
	return e
}

func (e *engine) run() Result {
	if current != nil {
		return Result{Error: "a simulation cannot be started from inside another"}
	}
	if err := e.openOutcomes(); err != nil {
		return Result{Error: err.Error()}
	}
	if e.config.Trace != "" {
		var err error
		if e.recorder, err = newRecorder(e.config, e.sites); err != nil {
			return Result{Error: err.Error()}
		}
	}
	defer func() { current = nil }()
	e.startRanks()
	for e.liveRanks > 0 && !e.stopped && e.attend() {
		e.step()
	}
	return e.result()
}

func (e *engine) startRanks() {
	world := e.newGroup(0, e.config.Ranks, nil)
	e.ranks = make([]Rank, e.config.Ranks)
	e.liveRanks = len(e.ranks)
	e.ready = turns.NewRing(len(e.ranks), cachedRanks)
	for id := range e.ranks {
		r := &e.ranks[id]
		r.engine, r.id, r.liveTasks = e, int32(id), 1
		r.world = Comm{group: world, owner: r, rank: int32(id)}
		r.main.init(r, 0, e.main)
	}
}

// step runs a task that needs no ordering, or else the earliest event. Only
// when all such tasks have blocked is it certain that nothing earlier can come.
func (e *engine) step() {
	if !e.ready.Empty() {
		r := &e.ranks[e.ready.Take()]
		if len(e.arrivals) > fewArrivals && !e.ready.Empty() {
			e.ranks[e.ready.Next()].main.prefetch()
		}
		if r.main.state != ended {
			r.main.happen()
		} else {
			r.others.happen()
		}
		return
	}
	if e.begun < len(e.ranks) {
		e.begun++
		e.ranks[e.begun-1].main.happen()
		return
	}
	networkAt, until := e.network.Next(), vtime.Never
	if networkAt != vtime.Never {
		until = networkAt - 1 // The network goes first in a tie.
	}
	switch next := e.events.peek(until); {
	case next == nil && networkAt != vtime.Never:
		if networkAt > e.limit {
			e.reportTimeLimit(nil, NoSite)
			return
		}
		e.now = networkAt
		e.arrivals = e.network.Advance(e.limit, e.arrivals[:0])
		e.deliverArrivals()
	case next == nil && e.stall.dozers > 0:
		e.reportEndlessPolling()
	case next == nil:
		e.reportDeadlock()
	case next.at > e.limit:
		e.reportTimeLimit(next.due.origin())
	default:
		ev := e.events.pop()
		e.now = ev.at
		ev.due.happen()
	}
}

// runningAhead reports whether any task can run without waiting for an event.
func (e *engine) runningAhead() bool { return !e.ready.Empty() || e.begun < len(e.ranks) }

// nothingBefore reports whether a task at that time is sure to be the next to run.
func (e *engine) nothingBefore(at Time) bool {
	if e.runningAhead() || at > e.limit || e.network.Next() <= at {
		return false
	}
	return e.events.peek(at) == nil
}

// switchTo makes t the running task.
func (e *engine) switchTo(t *Task) {
	current = t
	if t.rank != e.lastRank {
		e.lastRank = t.rank
		if e.hooks.Switch != nil {
			e.hooks.Switch(t.rank)
		}
	}
	if e.hooks.SwitchTask != nil {
		e.hooks.SwitchTask()
	}
}
