package main

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// A progress says what an analysis is doing, each time that it has gone on for a while.
type progress struct {
	out      io.Writer
	patience time.Duration

	mu    sync.Mutex
	step  string
	timer *time.Timer // nil between analyses
}

func (p *progress) show(step string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch p.step = step; {
	case step == "" && p.timer != nil:
		p.timer.Stop()
		p.timer = nil
	case step != "" && p.timer == nil:
		started := time.Now()
		p.timer = time.AfterFunc(p.patience, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			if p.timer != nil {
				fmt.Fprintf(p.out, "skel: %s (%.0f s)\n", p.step, time.Since(started).Seconds())
				p.timer.Reset(p.patience)
			}
		})
	}
}
