//go:build linux && (amd64 || arm64)

package guard

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// Wrap turns this process into the supervisor of a new one of the same program, and ends as that
// does. It is for a process whose parent is not skel, and returns only if it fails.
func Wrap() error {
	s, line, err := New()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// A launcher may have passed any descriptor on, so each keeps its number. Dup makes one that is inherited.
	inherited, err := syscall.Dup(int(line.Fd()))
	if line.Close(); err != nil {
		return err
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2)
	runtime.LockOSThread() // The child dies with the thread that starts it.
	child, err := os.StartProcess(self, os.Args, &os.ProcAttr{
		Env:   append(os.Environ(), fmt.Sprintf("%s=%d", Variable, inherited)),
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr},
		Sys:   &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL},
	})
	if syscall.Close(inherited); err != nil {
		return err
	}
	go s.Serve(child.Pid)
	go func() {
		for received := range signals {
			child.Signal(received)
		}
	}()
	state, err := child.Wait()
	if err != nil {
		return err
	}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		os.Exit(128 + int(status.Signal()))
	}
	os.Exit(state.ExitCode())
	return nil
}
