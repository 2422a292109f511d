package batch

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/goskel/skel/internal/launch"
	"github.com/goskel/skel/simulate/amount"
	"github.com/goskel/skel/study/space"
)

// A budget admits runs for as long as the memory that they are expected to need is free.
type budget struct {
	jobs   int
	memory int64
	free   *semaphore.Weighted

	mu sync.Mutex
	// peaks holds the most that a run of each number of ranks has taken.
	peaks map[int]int64
}

func newBudget(o Options) *budget {
	// The rest is for skel itself, and for estimates that fall short.
	const share = 0.75
	neighbours := processesOnHost()
	b := &budget{
		jobs:   cmp.Or(o.Jobs, max(runtime.GOMAXPROCS(0)/neighbours, 1)),
		memory: cmp.Or(o.Memory, int64(share*float64(launch.HostMemory()))/int64(neighbours), math.MaxInt64),
		peaks:  map[int]int64{},
	}
	b.free = semaphore.NewWeighted(b.memory)
	return b
}

// estimate scales up the peak of the nearest smaller run, by the power that led to it from the one before.
// A program that keeps a table of all ranks on each needs the square.
func (b *budget) estimate(p space.Point) int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	var nearest, before int
	for ranks := range b.peaks {
		if ranks <= p.Ranks && ranks > nearest {
			nearest, before = ranks, nearest
		} else if ranks < nearest && ranks > before {
			before = ranks
		}
	}
	_, usual := launch.MemoryNeed(p.Ranks, p.Machine.Network.Model)
	power := 1.0
	if before > 0 {
		power = math.Log(float64(b.peaks[nearest])/float64(b.peaks[before])) / math.Log(float64(nearest)/float64(before))
	}
	if nearest == 0 {
		return usual
	}
	return max(usual, int64(min(float64(b.peaks[nearest])*math.Pow(float64(p.Ranks)/float64(nearest), min(max(power, 0), 2)), 1<<62)))
}

// spend calls run, which returns the memory that it took, once there is room. A run that is
// expected to need more than all of it goes alone, and one that is sure to is refused.
func (b *budget) spend(ctx context.Context, p space.Point, run func() (int64, error)) error {
	if least, _ := launch.MemoryNeed(p.Ranks, p.Machine.Network.Model); least > b.memory {
		return fmt.Errorf("%d ranks need at least %s of memory, and the budget is %s; raise --memory", p.Ranks, amount.Bytes(float64(least)), amount.Bytes(float64(b.memory)))
	}
	need := min(b.estimate(p), b.memory)
	if err := b.free.Acquire(ctx, need); err != nil {
		return err
	}
	defer b.free.Release(need)
	peak, err := run()
	b.mu.Lock()
	defer b.mu.Unlock()
	if peak > 0 {
		b.peaks[p.Ranks] = max(b.peaks[p.Ranks], peak)
	}
	return err
}
