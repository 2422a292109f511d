package benchmark

import "github.com/goskel/skel/mpi"

// noiseTrials make a round. Cores change speed over milliseconds, and few trials would miss that.
const noiseTrials = 16

// A race sums the times that the two ranks took for the same computation at the same moment.
type race struct{ slower, mean float64 }

// race has both ranks compute once.
func (e *end) race() race {
	e.announce(trial{kind: compute})
	own, theirs := e.timeWork(), make([]float64, 1)
	mpi.Recv(e.world, theirs, e.peer, dataTag)
	// Beyond this a rank was interrupted, which the profiles leave out too.
	const mostRatio = 2
	faster := min(own, theirs[0])
	slower := min(max(own, theirs[0]), mostRatio*faster)
	return race{slower, (faster + slower) / 2}
}

func (r *race) add(other race) { r.slower, r.mean = r.slower+other.slower, r.mean+other.mean }

// noise returns n such that, of two factors drawn evenly from 1-n to 1+n, the larger is as far above
// the mean as the slower rank was. On average that is by n/3.
func (r *race) noise() float64 {
	if r.mean == 0 {
		return 0
	}
	return 3 * (r.slower/r.mean - 1)
}

func (e *end) timeWork() float64 {
	start := mpi.Wtime()
	e.work()
	return e.since(start)
}
