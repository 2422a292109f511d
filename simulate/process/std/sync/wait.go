package sync

import (
	"sync"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/process"
)

type WaitGroup struct {
	count   int
	waiting process.Queue
}

func (g *WaitGroup) Add(delta int) {
	simulate.Current().Sync()
	if g.count += delta; g.count < 0 {
		panic("sync: negative WaitGroup counter")
	}
	if g.count == 0 {
		g.waiting.WakeAll()
	}
}

func (g *WaitGroup) Done() { g.Add(-1) }

// Go does not count a function that panics as done, so that nothing runs on while the rank fails.
func (g *WaitGroup) Go(fn func()) {
	g.Add(1)
	process.Go(simulate.NoSite, func() {
		defer func() {
			if failure := recover(); failure != nil {
				panic(failure)
			}
			g.Done()
		}()
		fn()
	})
}

func (g *WaitGroup) Wait() {
	process.Look("a sync.WaitGroup")
	if g.count > 0 {
		g.waiting.Wait("sync.WaitGroup.Wait")
	}
}

type Cond struct {
	L sync.Locker

	// Unlocking may let other tasks run, so a waiter takes its ticket before
	// that, and a signal is not lost on one that has yet to park.
	issued, served uint64
	waiting        process.Queue
}

func NewCond(l sync.Locker) *Cond { return &Cond{L: l} }

func (c *Cond) Wait() {
	ticket := c.issued
	c.issued++
	c.L.Unlock()
	for ticket >= c.served {
		c.waiting.Wait("sync.Cond.Wait")
	}
	c.L.Lock()
}

func (c *Cond) Signal() {
	simulate.Current().Sync()
	c.served = min(c.served+1, c.issued)
	c.waiting.WakeAll()
}

func (c *Cond) Broadcast() {
	simulate.Current().Sync()
	c.served = c.issued
	c.waiting.WakeAll()
}
