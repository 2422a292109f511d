package simulate

import (
	"github.com/goskel/skel/simulate/hashing"
	"github.com/goskel/skel/simulate/roofline"
)

// A Rank is one simulated process.
type Rank struct {
	// Local is the launcher's state for this rank. The engine never looks at it.
	Local any

	engine    *engine
	id        int32
	liveTasks int32
	resting   int32 // those of them that wait or sleep
	timers    int32 // pending ones
	phase     phase
	ended     bool
	calls     uint32    // MPI calls begun, other than polls
	watchers  *watchers // nil until a task enters a loop that may be a wait
	world     Comm
	usage     usage
	main      Task
	mailbox   mailbox

	others       *Task // the live tasks but main, newest first
	startedTasks int32
	groupsLed    int32
	cores        []Time             // when each core is next free; nil until tasks compete
	draws        map[uint64]*uint64 // numbers drawn from each site's random stream
}

// phase is how far a rank is through MPI's life cycle.
type phase uint8

const (
	beforeInit phase = iota
	initialized
	finalized
)

// usage is where a rank's time went.
type usage struct {
	compute   [roofline.Bases]Time // with at least one core busy, by what it rests on
	transfer  Time
	busyUntil Time
	end       Time
}

// ID returns the rank's number in the world communicator.
func (r *Rank) ID() int { return int(r.id) }

// Size returns the number of ranks in the run.
func (r *Rank) Size() int { return len(r.engine.ranks) }

// Node returns the number of the node that the rank runs on.
func (r *Rank) Node() int { return int(r.engine.placement()[r.id]) }

// Cores returns how many of its tasks can compute at once.
func (r *Rank) Cores() int { return r.engine.node.cores }

// Seed returns a number for the program's own chances. It depends only on the rank and on the
// run's seed, or that of the recording which the run replays.
func (r *Rank) Seed() uint64 { return r.seedFrom(r.engine.programSeed) }

func (r *Rank) seedFrom(seed uint64) uint64 {
	return hashing.Mix(hashing.Mix(hashing.RankStream, seed), uint64(r.id))
}

// shared reports whether anything but one task can touch the rank's memory. If
// so, its tasks must run in time order.
func (r *Rank) shared() bool { return r.liveTasks > 1 || r.timers > 0 }

// tasks yields the tasks that have not ended.
func (r *Rank) tasks(yield func(*Task) bool) {
	if r.main.state != ended && !yield(&r.main) {
		return
	}
	for t := r.others; t != nil && yield(t); {
		t = t.older
	}
}

func (r *Rank) add(t *Task) {
	if t.older = r.others; t.older != nil {
		t.older.newer = t
	}
	r.others = t
	r.liveTasks++
}

func (r *Rank) remove(t *Task) {
	if t.older != nil {
		t.older.newer = t.newer
	}
	if t.newer != nil {
		t.newer.older = t.older
	} else if r.others == t {
		r.others = t.older
	}
	t.older, t.newer, t.state = nil, nil, ended
	r.liveTasks--
}

// end abandons the rank's tasks and timers.
func (r *Rank) end(at Time) {
	for t := range r.tasks {
		t.recordPolls()
		t.state = ended
	}
	r.others, r.ended, r.usage.end = nil, true, at
	r.engine.liveRanks--
}
