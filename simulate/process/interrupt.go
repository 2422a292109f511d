package process

import (
	"encoding/json"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/goskel/skel/simulate"
)

const (
	progressInterval = 200 * time.Millisecond
	// interruptPatience is how long an interrupt waits for the running task to give way.
	interruptPatience = 500 * time.Millisecond
)

// monitor returns a monitor that turns a signal into an orderly end of the run,
// and sends the launcher its progress if it has asked for that.
func (r *run) monitor() *simulate.Monitor {
	var report func(simulate.Progress)
	if r.Progress {
		syscall.CloseOnExec(ProgressDescriptor)
		launcher := json.NewEncoder(os.NewFile(ProgressDescriptor, "progress"))
		report = func(p simulate.Progress) { launcher.Encode(p) } // The watchdog deals with a launcher that has gone.
	}
	m := simulate.NewMonitor(report)
	m.Warn = func(text string) { os.Stderr.WriteString("skel: " + text + "\n") }
	if r.Progress {
		go func() {
			for range time.Tick(progressInterval) {
				m.Ask()
			}
		}()
	}

	// Ctrl-C comes twice, from the terminal and from the launcher, so later signals are ignored.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		if result, tookOver := m.Interrupt(interruptPatience); tookOver {
			r.finish(result)
		}
	}()
	return m
}
