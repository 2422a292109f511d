package run

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/amount"
)

// A display shares a terminal between the program's output and a progress bar.
// The bar has the last line, and only while the program has left that line empty.
type display struct {
	screen  io.Writer
	columns func() int // 0 while nothing may be drawn
	ranks   int
	limit   simulate.Time // how far a full bar is, or 0 for a spinner
	bar     *progressbar.ProgressBar
	started time.Time

	mu      sync.Mutex
	drawn   bool
	midLine bool
}

const (
	// quietStart is how long a run goes without a bar.
	quietStart = time.Second
	barSteps   = 1000
	barColumns = 12
	// frameColumns is the most that a line takes besides its description.
	frameColumns = barColumns + 12
)

func newDisplay(screen io.Writer, columns func() int, c simulate.Config) *display {
	steps := -1 // How long a program runs is not known.
	if c.MaxTime > 0 {
		steps = barSteps
	}
	return &display{
		screen: screen, columns: columns, ranks: c.Ranks, limit: c.MaxTime, started: time.Now(),
		bar: progressbar.NewOptions(steps,
			progressbar.OptionSetWriter(screen), progressbar.OptionSetWidth(barColumns), progressbar.OptionUseANSICodes(true),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			// Otherwise the spinner draws itself, from a goroutine of its own.
			progressbar.OptionSetSpinnerChangeInterval(0)),
	}
}

// show draws the bar.
func (d *display) show(p simulate.Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	// A line that wrapped could not be erased.
	elapsed, room := time.Since(d.started), d.columns()-frameColumns
	if d.midLine || elapsed < quietStart || room <= 0 {
		return
	}
	text := fmt.Sprintf("%v simulated in %v, %s", p.Simulated, elapsed.Round(time.Second), amount.Count(p.Messages, "message"))
	if p.EndedRanks > 0 {
		text += fmt.Sprintf(", %d%% of ranks ended", 100*p.EndedRanks/d.ranks)
	}
	if runes := []rune(text); len(runes) > room {
		text = string(runes[:room])
	}
	d.bar.Describe(text)
	if d.limit > 0 {
		d.bar.Set(min(int(barSteps*p.Simulated.Seconds()/d.limit.Seconds()), barSteps-1)) // A full bar draws no more.
	}
	d.drawn = true
}

// Write passes on the program's output.
func (d *display) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.drawn {
		d.bar.Clear()
		d.drawn = false
	}
	if len(p) > 0 {
		d.midLine = p[len(p)-1] != '\n'
	}
	return d.screen.Write(p)
}

// erase takes the bar off the screen.
func (d *display) erase() { d.Write(nil) }
