package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

const (
	programs = "testdata/bench"
	// haloPeers is how many messages a rank sends in a step of the halo.
	haloPeers = 4
)

type outcome struct{ messages, seconds, peakMB float64 }

func (o outcome) rate() float64 {
	if o.seconds == 0 {
		return 0
	}
	return o.messages / o.seconds
}

// execute returns a command's output, and the peak memory of its largest process.
func execute(name string, args ...string) (output string, peakMB float64, err error) {
	var complaint strings.Builder
	command := exec.Command(name, args...)
	command.Stderr = &complaint
	said, err := command.Output()
	if err != nil {
		return "", 0, fmt.Errorf("%s: %w\n%s", command, err, &complaint)
	}
	peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // It counts bytes, where the others count KiB.
		peak /= 1024
	}
	return string(said), peak / 1024, nil
}

func words(numbers ...int) []string {
	var all []string
	for _, n := range numbers {
		all = append(all, fmt.Sprint(n))
	}
	return all
}

// A runner extracts programs into its scratch folder, and runs them.
type runner struct{ skel, scratch string }

func (r runner) skeleton(program string, ranks int, flags []string, args ...int) func() (outcome, error) {
	folder, file := filepath.Join(r.scratch, program), filepath.Join(r.scratch, "summary.json")
	command := append([]string{"run", folder, "-n", fmt.Sprint(ranks), "--compute=none", "--summary", file}, flags...)
	command = append(append(command, "--"), words(args...)...)
	return func() (outcome, error) {
		if _, err := os.Stat(folder); err != nil {
			if _, _, err := execute(r.skel, "extract", "./"+programs+"/"+program, "-o", folder); err != nil {
				return outcome{}, err
			}
		}
		_, peakMB, err := execute(r.skel, command...)
		if err != nil {
			return outcome{}, err
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return outcome{}, err
		}
		var summary struct {
			Messages float64 `json:"messages"`
			Seconds  float64 `json:"wall_seconds"`
		}
		err = json.Unmarshal(data, &summary)
		return outcome{summary.Messages, summary.Seconds, peakMB}, err
	}
}

// halo runs on the same star as SimGrid does.
func (r runner) halo(model string, ranks, steps, jitterNS int) func() (outcome, error) {
	return r.skeleton("halo", ranks, []string{
		"--machine=star", "--set=network.model=" + model, "--set=network.bandwidth=10GB/s",
		"--set=network.latency=500ns", "--set=mpi.overhead=0s", "--set=mpi.eager_limit=2MB",
	}, steps, jitterNS)
}

func simGrid(ranks, steps, jitterNS int) func() (outcome, error) {
	return func() (outcome, error) {
		args := append([]string{fmt.Sprint(ranks), programs + "/simgrid/halo.c"}, words(steps, jitterNS)...)
		said, peakMB, err := execute(programs+"/simgrid/smpi", args...)
		if err != nil {
			return outcome{}, err
		}
		var simulated, seconds float64
		_, err = fmt.Sscan(said, &simulated, &seconds)
		return outcome{float64(haloPeers * ranks * steps), seconds, peakMB}, err
	}
}

func floorOf(side, steps int) func() (outcome, error) {
	return func() (outcome, error) {
		said, peakMB, err := execute("go", append([]string{"run", programs + "/floor/main.go"}, words(side, steps)...)...)
		if err != nil {
			return outcome{}, err
		}
		var rate float64
		_, err = fmt.Sscan(said, &rate)
		messages := float64(haloPeers * side * side * steps)
		return outcome{messages, messages / rate, peakMB}, err
	}
}
