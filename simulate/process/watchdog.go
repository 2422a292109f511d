package process

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/goskel/skel/simulate"
)

const (
	watchInterval = 500 * time.Millisecond
	// stuckAfter is how long the running task may be blocked inside Go's own scheduler.
	stuckAfter = 4 * time.Second
)

// watch ends a run whose running task has blocked in library code that was not
// rewritten, such as a read from a socket. Only one task runs at a time, so no
// other could ever release it. It also ends a run that has lost its launcher.
func (r *run) watch() {
	launcher := os.Getppid()
	used, idle, patience := cpuTime(), time.Duration(0), stuckAfter
	for range time.Tick(watchInterval) {
		if os.Getppid() != launcher {
			os.RemoveAll(r.Scratch)
			os.Exit(2)
		}
		before := used
		if used = cpuTime(); used-before > watchInterval/100 {
			idle, patience = 0, stuckAfter
			continue
		}
		if idle += watchInterval; idle >= patience {
			if finding := r.findStuckTask(); finding != nil {
				r.finish(simulate.Result{Finding: finding})
			}
			// It waits for the user or the disk. Looking is costly, so do it ever less often.
			patience *= 2
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// findStuckTask looks for a goroutine that Go has parked beneath the user's
// code. A task that the engine has parked is in a coroutine switch instead.
func (r *run) findStuckTask() *simulate.Finding {
	records := make([]runtime.StackRecord, runtime.NumGoroutine()+16)
	n, ok := runtime.GoroutineProfile(records)
	if !ok {
		return nil
	}
	for _, record := range records[:n] {
		stack := record.Stack()
		if len(stack) == 0 {
			continue
		}
		frames := runtime.CallersFrames(stack)
		if top, _ := frames.Next(); top.Function != "runtime.gopark" {
			continue
		}
		var callees []string
		for frame, more := frames.Next(); ; frame, more = frames.Next() {
			if site, ok := r.locate(frame.Function, frame.File, frame.Line); ok {
				if len(callees) == 0 || slices.ContainsFunc(callees, waitsForOutside) {
					break
				}
				return stuckFinding(r.running.ID(), site, callees[len(callees)-1])
			}
			if callees = append(callees, frame.Function); !more {
				break
			}
		}
	}
	return nil
}

// waitsForOutside reports whether a function waits for another process, which can still act.
func waitsForOutside(function string) bool {
	return strings.HasPrefix(function, "os/exec.")
}

func stuckFinding(rank int, site simulate.Site, callee string) *simulate.Finding {
	return &simulate.Finding{
		Kind: "blocked", Rank: rank, Site: site,
		Text: fmt.Sprintf("%s: rank %d is blocked in %s, which cannot be simulated\n"+
			"No other goroutine or rank runs while it waits. Communicate through MPI, channels, package sync or io.Pipe.",
			site, rank, callee),
	}
}
